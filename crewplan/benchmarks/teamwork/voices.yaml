# The ways in which people give the tasks (model-labelled). No pattern is in two splits.
# " | " parts the patterns of one kind. A {thing} in `put` may be plural; a {place} begins with "in", "on"...
train:
  - opening: Please do the following. | Here is what I need.
    put: Put {thing} {place}. | Place {thing} {place}.
    clean: Wash {thing} and put it {place}.
    cooked: Cook {thing} and put it {place}.
    hot: Heat {thing} and put it {place}.
    cold: Chill {thing} and put it {place}.
    gap: Put {thing} where I keep it, which is {places}.
    order: "Deliver these in order: {things}."
    deadline: You have {seconds} seconds.
    change: I have changed my mind.
    redirect: Put {thing} {place} instead.
    add: Also put {thing} {place}.
    drop: Do not bother with {thing}.
  - opening: Hey team, bit of a mess here. | Right, you lot.
    put: Pop {thing} {place}. | Stick {thing} {place}, would you? | Just dump {thing} {place}.
    clean: Give {thing} a wash and pop it {place}.
    cooked: Get {thing} cooked and stick it {place}.
    hot: Warm {thing} up and pop it {place}.
    cold: Get {thing} nice and cold, then stick it {place}.
    gap: Pop {thing} in its usual spot; that's {places}, you know the one.
    order: Oh, and I want {things} to land in that order.
    deadline: You've got {seconds} seconds, tops.
    change: Hang on.
    redirect: Make that {place} for {thing}.
    add: And pop {thing} {place} while you're at it.
    drop: Forget about {thing}.
  - opening: Work order. | Task list follows.
    put: "{thing}: {place}. | Required {place}: {thing}."
    clean: "{thing}: washed, {place}."
    cooked: "{thing}: cooked, {place}."
    hot: "{thing}: hot, {place}."
    cold: "{thing}: cold, {place}."
    gap: "{thing}: owner's choice of {places}."
    order: "Delivery sequence: {things}."
    deadline: "Time limit: {seconds} s."
    change: Amendment.
    redirect: "New location for {thing}: {place}."
    add: "New item: {thing}, {place}."
    drop: "Cancelled: {thing}."
  - opening: Good morning, dears. | I wonder if you could help me.
    put: Would you kindly set {thing} {place}? | I should like {thing} {place}.
    clean: Would you wash {thing} and then set it {place}?
    cooked: I should like {thing} cooked and left {place}.
    hot: Would you heat {thing} through and set it {place}?
    cold: I should like {thing} chilled and then left {place}.
    gap: I am particular about {thing}; its home is either {places}.
    order: Do see that {things} arrive in just that order.
    deadline: I can wait {seconds} seconds.
    change: Oh, how silly of me.
    redirect: I meant {thing} to go {place}.
    add: I forgot to ask for {thing} {place}.
    drop: You need not trouble with {thing} after all.
  - opening: Guests are nearly here! | Quick, we're late!
    put: Get {thing} {place}! | I need {thing} {place}, now.
    clean: "{thing} is filthy, so clean it and get it {place}!"
    cooked: "{thing} is still raw, so cook it and get it {place}!"
    hot: I need {thing} hot and {place}!
    cold: I need {thing} cold and {place}!
    gap: Get {thing} to the right place, {places}, only one will do!
    order: "Mind the order they get there: first {things}!"
    deadline: "{seconds} seconds, go!"
    change: Wait, wait!
    redirect: No, I need {thing} {place}!
    add: And get {thing} {place} too!
    drop: Never mind {thing}!
  - opening: This is how things should look when I am back. | A note for the robots.
    put: "{thing} should be {place}. | I expect to find {thing} {place}."
    clean: "{thing} should be clean and {place}."
    cooked: "{thing} should be cooked and {place}."
    hot: "{thing} should be hot and {place}."
    cold: "{thing} should be cold and {place}."
    gap: "{thing} should be in the spot I have in mind, either {places}."
    order: "{things} should reach their places in that sequence."
    deadline: I am back in {seconds} seconds.
    change: A correction to my note.
    redirect: "{thing} should really be {place}."
    add: "{thing} should be {place} as well."
    drop: It no longer matters where {thing} is.
validation:
  - opening: Listen up, crew. | Stations, everyone.
    put: Stow {thing} {place}. | See {thing} secured {place}.
    clean: Scrub {thing}, then stow it {place}.
    cooked: See {thing} cooked through, then stow it {place}.
    hot: Bring {thing} up to heat, then stow it {place}.
    cold: Cool {thing} right down, then stow it {place}.
    gap: "{thing} has one proper berth, {places}, and I know which."
    order: "They are to be set down strictly in turn: {things}."
    deadline: Report done inside {seconds} seconds.
    change: Belay that.
    redirect: "{thing} is now to be stowed {place}."
    add: In addition, stow {thing} {place}.
    drop: Strike {thing} off the list.
  - opening: Sorry to be a bother. | Um, a few things, if that's okay.
    put: Could {thing} maybe go {place}? | It'd be lovely to have {thing} {place}.
    clean: Could {thing} be rinsed clean and left {place}?
    cooked: Could someone cook {thing} and leave it {place}?
    hot: It'd be lovely to have {thing} heated up and {place}.
    cold: It'd be lovely to have {thing} properly cold and {place}.
    gap: There's one spot I like for {thing}; it's {places}.
    order: It does matter that {things} get there one after another like that.
    deadline: I've only got {seconds} seconds, I'm afraid.
    change: Sorry, sorry, one second.
    redirect: Could {thing} go {place} rather than where I said?
    add: And could {thing} go {place}, too?
    drop: There's no need to do {thing} any more.
test:
  - opening: We're staging the place for photos. | The photographer is on her way.
    put: I picture {thing} {place}. | Let's have {thing} sitting {place}. | Move {thing} to a spot {place}.
    clean: Let's have {thing} washed spotless and sitting {place}.
    cooked: Let's have {thing} fully cooked and sitting {place}.
    hot: I want {thing} piping hot, sitting {place}.
    cold: I want {thing} fridge-cold, sitting {place}.
    gap: I've settled on a spot for {thing}, and it's {places}.
    order: "For the time-lapse, put them down one by one: {things}."
    deadline: We shoot in {seconds} seconds.
    change: Actually, new concept.
    redirect: "{thing} will look better {place}, so put it there."
    add: Let's add {thing} {place}.
    drop: We can skip {thing}.
  - opening: hi its me, chores for today | ok so heres the list
    put: need {thing} {place} pls. | can u leave {thing} {place}.
    clean: "{thing} needs washing up, after that leave it {place}."
    cooked: "{thing} needs cooking, after that leave it {place}."
    hot: can u make {thing} hot n leave it {place}.
    cold: can u make {thing} cold n leave it {place}.
    gap: "{thing} goes in my fave place (its {places})."
    order: btw drop off {things}, in exactly that order.
    deadline: u have {seconds} secs thx
    change: oops update.
    redirect: scrap what i said for {thing}, leave it {place}.
    add: also need {thing} {place}.
    drop: dont need {thing} done now.
  - opening: The household requests the following. | Her ladyship's wishes are these.
    put: "{thing} must be conveyed to a position {place}. | Kindly deposit {thing} {place}."
    clean: Once it has been washed, {thing} is to rest {place}.
    cooked: Once it has been cooked, {thing} is to rest {place}.
    hot: "{thing} is to be served hot, {place}."
    cold: "{thing} is to be served chilled, {place}."
    gap: Custom assigns {thing} a single place, being either {places}.
    order: "Precedence is to be observed in setting down: {things}."
    deadline: All is to be concluded within {seconds} seconds.
    change: The wishes have been revised.
    redirect: "{thing} is henceforth wanted {place}."
    add: Furthermore, {thing} is wanted {place}.
    drop: The request concerning {thing} is withdrawn.
