// The planner's notes, the faults, the failures and the model's calls, each tied to the step from which it is known.

/** What is noted before the first step shows from the start, and closing notes once all is over. */
export function notesOf(episode) {
  const { steps, record } = episode;
  return [
    ...steps.flatMap((step) => step.notes.map((note) => [note, step.number])),
    ...record.closing_notes.map((note) => [note, steps.length]),
  ].map(([note, step]) => ({ ...note, step }));
}

export const hasHappened = (event, moment) =>
  moment.over || event.step <= moment.step.number || (event.step === 1 && !event.inStep);

/** In the order that they came about. A failure carries the corrections that answered it. */
export function eventsOf(episode) {
  const { steps, record } = episode;
  const calls = record.model_calls.map((call) => ({ kind: "model", step: call.step + 1, call }));
  const failures = steps.flatMap(({ number, outcomes }) =>
    Object.entries(outcomes)
      .filter(([, outcome]) => !outcome.success)
      .map(([robot, outcome]) => ({ kind: "failed", step: number, robot, outcome, corrections: [] })),
  );
  const notes = [];
  for (const note of notesOf(episode)) {
    const answers = (failure) =>
      failure.step === note.step - 1 && (note.robot ?? failure.robot) === failure.robot;
    const answered = note.kind === "corrected" ? failures.filter(answers) : [];
    for (const failure of answered) failure.corrections.push(note.text);
    if (answered.length === 0 && note.kind !== "planned") notes.push(note);
  }
  const befell = steps.flatMap(({ number, events = [], forced = [] }) => [
    ...events.map((text) => ({ kind: "fault", step: number, text })),
    ...forced.map((text) => ({ kind: "forced", step: number, text })),
  ]);
  const inSteps = [...befell, ...failures].map((event) => ({ ...event, inStep: true }));
  return [...calls, ...notes, ...inSteps].sort((one, other) => one.step - other.step);
}
