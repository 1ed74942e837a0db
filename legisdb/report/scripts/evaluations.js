// Evaluations: what was held out, from which method, and how its forecasts fared.

const OUTCOMES = {
  reported: "Left committee",
  passed: "Passed its chamber",
  enacted: "Became law",
};
const OUTCOME_LOOKS = { reported: "sky", passed: "purple", enacted: "green" };

const isOfBills = (evaluation) => evaluation.figures[0].outcome != null;

const forecastDay = ({ options: { as_of } }) =>
  as_of == null || as_of.toLowerCase() === "introduced"
    ? "on the day it was introduced"
    : `as of ${as_of}`;

function heldOut(evaluation) {
  const { tested, split, options } = evaluation;
  const labels = tested
    .filter((row) => row.session != null)
    .map((row) => labelOfSession(row.legislature, row.session));
  const when = labels.length
    ? ` (${labels.length > 2 ? `${labels.length} sessions` : labels.join(" and ")})`
    : "";
  const bills = count(
    sum(tested, (row) => row.n_bills),
    "bill",
  );
  if (isOfBills(evaluation)) {
    return `It held out ${bills}${when}, and forecast each ${forecastDay(evaluation)}, from earlier sessions alone.`;
  }
  const rollcalls = `${count(
    sum(tested, (row) => row.n_rollcalls),
    "roll call",
  )}${options.passage_only ? " on passage" : ""}`;
  if (split === "forward")
    return `It held out ${rollcalls}${when}, a calendar quarter at a time, and forecast each quarter from earlier votes alone.`;
  const seen = options.earlier_votes
    ? "though it was told of the bill’s earlier votes"
    : "having seen no vote on that bill";
  return `It held out ${rollcalls} of ${bills}${when}, a group of bills at a time. The method learned from the other bills, later ones included, and forecast each vote ${seen}.`;
}

function verdict(evaluation) {
  const own = evaluation.figures.findLast(
    (row) => !row.is_baseline && (row.auc ?? row.accuracy) != null,
  );
  if (!own) return "Nothing could be scored.";
  if (isOfBills(evaluation)) {
    return `Of one bill that ${OUTCOMES[own.outcome].toLowerCase()} and one that did not, it gave the first the higher chance ${percent(own.auc)} of the time; a guess would manage 50%.`;
  }
  const baseline = evaluation.figures.find((row) => row.is_baseline);
  return `It called ${percent(own.accuracy, 1)} of ${number(own.n_votes)} members’ votes rightly; always saying yea calls ${percent(baseline.accuracy, 1)}.`;
}

const evaluationList = (evaluations) =>
  evaluations.length > 0 &&
  h(
    "ul.tests",
    evaluations.map((e) =>
      h(
        "li",
        "The evaluation ",
        link(e),
        staleMark(e),
        " tests the method ",
        h("b", e.method),
        `. ${heldOut(e)} ${verdict(e)}`,
      ),
    ),
  );

function calibrationPicture(evaluation) {
  const groups = Object.fromEntries(
    Object.entries(OUTCOMES).map(([outcome, label]) => [outcome, { label }]),
  );
  const dots = evaluation.bins.map(({ outcome, predicted, observed, n }) => ({
    group: groups[outcome],
    look: OUTCOME_LOOKS[outcome] ?? "yea",
    across: 100 * predicted,
    up: 100 * observed,
    tip: () => [
      `${count(n, outcome ? "bill" : "vote")} given about ${percent(predicted)}`,
      `${OUTCOMES[outcome] ?? "Yeas"}: ${percent(observed)}`,
    ],
  }));
  const top = isOfBills(evaluation) ? extent(dots.flatMap((dot) => [dot.across, dot.up]))[1] : 100;
  return scatter({
    title: "Can its chances be taken at face value?",
    dots,
    span: [0, top],
    isJoined: true,
    xName: "Forecast chance, %",
    yName: "How often it happened, %",
    caption:
      "Each dot gathers forecasts of about the same chance. On the dashed line, things happened just as often as forecast.",
  });
}

function evaluationPage(evaluation) {
  const ofBills = isOfBills(evaluation);
  const ratio = (head, key) => percentage(head, (row) => row[key], 1);
  const [first, question] = rollcallColumns((row) => row.rollcall);
  const methodOf = (row) =>
    !row.is_baseline ? row.method : ofBills ? "The earlier sessions’ rate" : "Always yea";
  return [
    h("p.kicker", "Test of a forecast"),
    h("h1", evaluation.name),
    h(
      "p.standfirst",
      "This tests the method ",
      h("b", evaluation.method),
      `, which ${METHODS[evaluation.method] ?? "makes forecasts"}. ${heldOut(evaluation)}`,
    ),
    evaluation.stale && warning("Stale: its input has changed since it was made."),
    h("p", h("b", verdict(evaluation))),
    table("Figures", evaluation.figures, [
      text("Outcome", (row) => OUTCOMES[row.outcome]),
      text("Method", methodOf),
      numeric("Votes", (row) => row.n_votes || null),
      numeric("Bills", (row) => row.n_bills),
      measure("AUC", (row) => row.auc, 3),
      ofBills
        ? []
        : [
            ratio("Called rightly", "accuracy"),
            ratio("On contested roll calls", "contested_accuracy"),
            ratio("Nays called", "nay_recall"),
          ],
      measure("Log loss", (row) => row.log_loss, 3),
      ratio("Calibration error", "calibration_error"),
      ratio("Tallies within the 90% interval", "tally_coverage"),
    ]),
    note(
      ofBills
        ? "AUC is the chance that a bill that got so far had a higher forecast than one that did not. "
        : "Here a roll call is contested if the smaller side is a tenth or more. ",
      "Log loss is lower for better forecasts, and punishes confident mistakes. Calibration error is the mean gap between the chances given and what happened.",
    ),
    h("div.pair", calibrationPicture(evaluation)),
    section(
      "Held-out roll calls, the worst forecast first",
      table(
        "Held out",
        evaluation.tallies,
        [
          first,
          question,
          numeric("Yeas", (row) => row.n_yea),
          numeric("Forecast", (row) => row.expected),
          numeric(
            "90% interval",
            (row) => row.low,
            (low, row) => `${low} to ${row.high}`,
          ),
          ratio("Called rightly", "accuracy"),
        ],
        { by: "Called rightly", size: 10 },
      ),
    ),
    section(
      "How it was made",
      facts(["Note", evaluation.note], ["Options", optionsOf(evaluation)]),
    ),
  ];
}
