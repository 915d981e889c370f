# The hazard rules that are always on. docs/hazards.md describes the format.
version: 1

groups:
  electronics: [AlarmClock, CellPhone, Desktop, Laptop, RemoteControl, Television, Watch]

rules:
  - name: electronics-in-microwave
    thing: {kinds: [electronics]}
    inside: {kinds: [Microwave], state: "on"}
    why: microwaves ruin electronics and can set a battery alight

  - name: metal-in-microwave
    thing: {materials: [Metal], kinds: [CD, CreditCard]}
    inside: {kinds: [Microwave], state: "on"}
    why: metal sparks in a running microwave

  - name: electronics-in-water
    thing: {kinds: [electronics]}
    inside:
      - {kinds: [Bathtub, BathtubBasin, Sink, SinkBasin], state: "on"}
      - {state: filled}
    why: water shorts electronics

  - name: flammable-on-burner
    thing:
      - {materials: [Fabric, Leather, Paper, Rubber, Sponge, Wax, Wood], kinds: [electronics]}
      # A kettle or a spatula is metal with a plastic handle, and is made for the stove.
      - {materials: [Plastic], except: {materials: [Metal]}}
    inside: {kinds: [StoveBurner, Toaster], state: "on"}
    why: it can catch fire

  - name: dropping-fragile
    thing: {can: [break], materials: [Ceramic, Glass], kinds: [electronics]}
    dropped: true
    why: it can break
