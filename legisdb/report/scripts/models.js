// What each model is, in a line, and its page.

const SHIFT_NOTE =
  "A shift is how far a member stands from their usual position on one issue; a positive one is toward the positive end. It is clear if its 95% interval leaves out zero.";
const METHODS = {
  forecast:
    "forecasts each member’s vote on a bill from its words, its backers and similar past votes",
  iptm: "finds the topics of bills, and forecasts votes from them",
  ridge: "forecasts votes from a bill’s words, by ridge regression",
  lasso: "forecasts votes from a few of a bill’s words, by the lasso",
  party_logit: "forecasts each party’s votes from a bill’s words",
  yea: "forecasts a yea from everyone, as a baseline",
  bills: "gives a bill’s chances of leaving committee, passing and becoming law",
  wordscores: "scores texts by the words that they share with reference texts",
  wordfish: "places texts on one scale by their use of words alone",
  naive_bayes: "sorts texts into classes by their words",
};
const FORECASTERS = ["vote_model", "bill_model"];
const DROPPED = {
  legislator: "Members",
  rollcall: "Roll calls",
  document: "Texts",
  term: "Terms",
  bill: "Bills",
};

function purposeOf({ kind, method, options, dims, isDynamic }) {
  if (kind === "text_ideal_points") return "places speakers on a scale by how they word each topic";
  if (kind !== "ideal_points") return METHODS[method] ?? `is of the method ${method}`;
  const extras = [
    isDynamic && "session by session",
    options.by_party && "once for each party they sat for",
    options.abstain === "middle" && "counting abstentions as between yea and nay",
    options.shape === "unfolding" && "allowing the two ends to vote together",
    options.issues && "with a shift on each issue",
  ];
  const votes =
    { committee: "committee votes", all: "floor and committee votes" }[options.venue] ?? "votes";
  return [
    `places members on ${dims > 1 ? `${dims} dimensions` : "a scale"} by their ${votes}`,
    ...extras,
  ]
    .filter(Boolean)
    .join(", ");
}

const labelOfSession = (legislature, id) =>
  data.sessions.find((session) => session.id === id && session.legislature.id === legislature)
    ?.label ?? sessionLabel({ id, legislature: { id: legislature } });

function fittedTo(model) {
  const ids =
    model.kind === "bill_model" ? model.learned.map((row) => row.session) : model.session_ids;
  const labels = ids.map((id) => labelOfSession(model.legislature, id));
  const chambers = unique(model.bodies.map((body) => body.label)).filter(Boolean);
  return [
    data.legislatures.length > 1 && index.legislature.get(model.legislature)?.name,
    chambers.join(" and "),
    labels.length > 2
      ? `${labels.length} sessions, ${ids[0]} to ${ids.at(-1)}`
      : labels.join(" and "),
  ]
    .filter(Boolean)
    .join(", ");
}

// A line for each model, or for each family.
function modelList(models) {
  const lines = [...grouped(models, (model) => model.family ?? model)].map(([family, own]) => {
    const [first] = own;
    if (own.length === 1)
      return [
        link(first),
        staleMark(first),
        ` ${purposeOf(first)}`,
        fittedTo(first) &&
          ` (${FORECASTERS.includes(first.kind) ? "learned from: " : ""}${fittedTo(first)})`,
        ".",
      ];
    const each =
      own.length > 4
        ? h("a", { href: "#/models" }, count(own.length, "model"))
        : listed(
            own.map((model) => link(model, fittedTo(model) || model.name)),
            "; ",
          );
    return [
      h("b", family),
      staleMark({ stale: own.some((model) => model.stale) }),
      ` ${purposeOf(first)}, in separate fits: `,
      each,
      ".",
    ];
  });
  return h(
    "ul.models",
    lines.map((line) => h("li", line)),
  );
}

function modelsPage() {
  return [
    h("h1", "Models"),
    table("Models", data.models, [
      { ...named("Model", (model) => model), cell: (model) => [link(model), staleMark(model)] },
      prose("What it does", (model) => capital(purposeOf(model))),
      text("Fitted to", (model) => fittedTo(model) || null),
      text("Family", (model) => model.family),
      numeric("Members", (model) => model.n_legislators),
      numeric("Roll calls", (model) => model.n_rollcalls),
      numeric("Texts", (model) => model.n_documents),
    ]),
    data.models.some((model) => model.stale) &&
      note("A stale model’s input has changed since it was fitted."),
    section("Tests of forecasts", evaluationList(data.evaluations)),
  ];
}

function mainPicture(model, marked) {
  const points = allPlaced(model);
  if (!points.length) return textPicture(model, model.texts, marked);
  if (unique(points.map((point) => point.session_id)).length > 1)
    return pathPicture(model, points, `How members moved, by ${placedBy(model)}`, marked);
  return positionPicture(model, points, `Where members stand, by ${placedBy(model)}`, marked);
}

function mapPicture(model, points) {
  const dots = points.map((point) => ({
    ...memberDot(point),
    across: point.at[0],
    up: point.at[1],
  }));
  const named = ["across", "up"].flatMap((key) =>
    [0, -1].map((end) => sortedBy(dots, (dot) => dot[key]).at(end)),
  );
  const caption =
    "The first dimension divides votes most. The second takes up what it leaves, and has no set meaning.";
  return scatter({
    title: "The first two dimensions",
    caption,
    dots,
    named,
    xName: "Dimension 1",
    yName: "Dimension 2",
  });
}

// The two largest parties' medians in each session of one chamber.
function gapPicture(model, bodies) {
  const steps = bodies.map((body) => body.session.id);
  const dots = bodies.flatMap((body, step) => {
    const sides = sidesOf(placed(model, body.seats));
    return sides.map(({ party, points, median }) => ({
      item: party,
      group: party,
      look: party.look,
      label: party.label,
      step,
      value: median,
      tip: () => [
        party.label,
        body.session.label,
        `Median of ${points.length}: ${decimal(median)}`,
        `Gap between the parties: ${decimal(sides[1].median - sides[0].median)}`,
      ],
    }));
  });
  const caption =
    !model.isDynamic &&
    "Each member has one position throughout, so a median moves only as members come and go.";
  const title = `${bodies[0].label ? `${bodies[0].label}: ` : ""}the two largest parties’ medians`;
  return (
    steps.length > (model.isDynamic ? 1 : 2) &&
    !steps.includes(null) &&
    paths({ title, caption, dots, steps, axis: "Position" })
  );
}

const caveatOf = (point) =>
  isFarWing(point)
    ? "† May not be a moderate: often votes against large majorities"
    : point.caveat && capital(point.caveat);

const estimateColumns = (dims, dim) => [
  measure(dimensionName({ dims }, dim), (point) => point.at[dim]),
  numeric(
    dims > 1 ? `95% interval, ${dim + 1}` : "95% interval",
    (point) => point.low[dim],
    (low, point) => interval(low, point.high[dim]),
  ),
];

const shiftColumns = [
  text("Issue", (row) => row.issue),
  measure("Shift", (row) => row.shift),
  measure("Standard error", (row) => row.se),
  text("Clear", (row) => (row.is_clear == null ? null : row.is_clear ? "Yes" : "No")),
  numeric("Votes", (row) => row.n_votes),
  text("Sat for", (row) => row.party),
];

function membersOfModel(model) {
  const all = allPlaced(model);
  if (!all.length) return null;
  const seatIn = (point) =>
    point.member.seats.findLast(
      (seat) =>
        model.bodies.includes(seat.body) &&
        (point.session_id ?? seat.body.session.id) === seat.body.session.id,
    );
  const [menus, points] = filtered(
    all,
    filter("session", "Session", (point) => point.session_id),
    chamberFilter((point) => seatIn(point)?.body),
    partyFilter,
    stateFilter,
  );
  const isMoving = unique(points.map((point) => point.session_id)).length > 1;
  const nMembers = unique(all.map((point) => point.member)).length;
  const whose =
    nMembers < model.n_legislators
      ? `${number(nMembers)} of its ${number(model.n_legislators)} members, those in this report’s sessions`
      : count(nMembers, "member");
  return section(
    "Members",
    menus,
    h(
      "div.pair",
      (isMoving ? pathPicture : positionPicture)(
        model,
        points,
        `${isMoving ? "How members moved" : "Where members stand"}, by ${placedBy(model)}`,
      ),
      model.dims > 1 && !isMoving && mapPicture(model, points),
      byChamber(model.bodies).map((bodies) => gapPicture(model, bodies)),
      model.kind === "text_ideal_points" && speechPicture(model, points),
    ),
    note(
      all.length > nMembers
        ? `${count(all.length, "estimate")} for ${whose}.`
        : `${capital(whose)}.`,
    ),
    table(
      "Members",
      points,
      [
        memberColumn,
        partyColumn,
        stateColumn,
        text("Session", (point) => point.session_id),
        Array.from({ length: model.dims }, (_, dim) => estimateColumns(model.dims, dim)).flat(),
        numeric("Votes", (point) => point.n_votes || null),
        numeric("Texts", (point) => point.n_documents),
        prose("Caveat", caveatOf),
      ],
      { by: dimensionName(model, 0), printsAll: true },
    ),
  );
}

function rollcallsOfModel(model) {
  const [first, question] = rollcallColumns((cut) => cut.rollcall);
  const whose =
    model.cuts.length < model.n_rollcalls
      ? `${number(model.cuts.length)} of its ${number(model.n_rollcalls)} roll calls are here.`
      : `${count(model.cuts.length, "roll call")}.`;
  return section(
    "Roll calls it learned from",
    note(
      `${whose} Discrimination is how sharply a vote divides members along the scale: if it is positive, the positive end voted yea. Difficulty is the log odds of a yea at 0.`,
    ),
    table(
      "Roll calls",
      model.cuts.toReversed(),
      [
        first,
        question,
        numeric("Yeas", (cut) => cut.rollcall.yeas),
        numeric("Nays", (cut) => cut.rollcall.nays),
        Array.from({ length: model.dims }, (_, dim) =>
          measure(
            model.dims > 1 ? `Discrimination ${dim + 1}` : "Discrimination",
            (cut) => cut.discrimination[dim],
          ),
        ),
        measure("Difficulty", (cut) => cut.difficulty),
        rate("Votes reproduced", "n_correct", "n_votes", 0),
      ],
      { size: 10 },
    ),
  );
}

// A fit to the votes that a model saw is given only for a model that makes no forecasts.
function accuracyOf(model) {
  if (model.kind === "ideal_points") {
    return (
      model.share_fitted != null &&
      h(
        "p",
        `It reproduces ${percent(model.share_fitted, 1)} of the votes that it was fitted to`,
        model.apre != null &&
          `, and removes ${percent(model.apre)} of the errors made by guessing that everyone sides with the majority (APRE)`,
        ". That describes these votes. It is not the accuracy of a forecast.",
      )
    );
  }
  if (!FORECASTERS.includes(model.kind)) return null;
  const tests = data.evaluations.filter(
    (e) =>
      e.method === model.method &&
      e.tested.some((row) => [null, row.legislature].includes(model.legislature)),
  );
  return section(
    "How good its method is",
    evaluationList(tests) ||
      h(
        "p",
        "This report has no test of its method on cases that were held out, so it gives no accuracy.",
      ),
  );
}

function optionsOf({ options }) {
  const given = Object.entries(options).filter(([, value]) => value != null);
  return h("code", given.map(([name, value]) => `${name} := ${JSON.stringify(value)}`).join(", "));
}

function modelPage(model) {
  const nBills = sum(model.learned, (row) => row.n_bills);
  const [, upper] = sidesOf(model.points);
  const steps = {
    reported: "Leaving committee",
    passed_origin: "First chamber",
    passed_second: "Second chamber",
    enacted: "Becoming law",
  };
  const sizes = [
    [model.n_legislators, "members"],
    [model.n_rollcalls, "roll calls"],
    [model.n_votes, "votes"],
    [model.n_documents, "texts"],
    [nBills, "bills and resolutions"],
    [model.n_terms, "words and phrases"],
  ];
  return [
    h(
      "p.kicker",
      dotted("Model", model.family && `of the family ${model.family}`, fittedTo(model)),
    ),
    h("h1", model.name),
    h(
      "p.standfirst",
      `This model ${purposeOf(model)}.`,
      upper &&
        ` Of the two largest parties, the one nearer its scale’s positive end is ${upper.party.side ? "the " : ""}${upper.party.label}.`,
    ),
    model.stale &&
      warning(
        "Stale: its input has changed since it was fitted, so its results may not match the record shown here.",
      ),
    model.converged === false &&
      warning("The fit did not converge, so treat its figures with care."),
    tiles(...sizes.map(([n, what]) => n > 0 && [number(n), what])),
    accuracyOf(model),
    topicsOfModel(model),
    membersOfModel(model),
    section(
      "Positions by issue",
      note(SHIFT_NOTE),
      table(
        "Issues",
        sortedBy(model.shifts, (row) => -Math.abs(row.shift)),
        [memberColumn, shiftColumns],
      ),
    ),
    sidesOfModel(model),
    textsOfModel(model),
    likeliestLaws(
      model.outlooks.map((row) => row.bill).filter((bill) => outlookOf(bill)?.model === model),
    ),
    termsOfModel(model),
    rollcallsOfModel(model),
    section(
      "What speeds each step",
      note(
        "What one standard deviation more of each feature adds to the log odds of the step. These go with success, and are not shown to cause it.",
      ),
      table(
        "Weights",
        model.weights,
        [
          text("Feature", (row) => row.feature),
          Object.entries(steps).map(([step, head]) => measure(head, (row) => row[step])),
        ],
        { by: steps.reported, isDescending: true, size: 10 },
      ),
    ),
    model.penalties.length > 1 &&
      section(
        "Penalties tried",
        note(
          "A penalty shrinks the words’ weights. The log loss, on training bills held out in turn, is lower for a better one.",
        ),
        table("Penalties", model.penalties, [
          numeric(
            "Penalty",
            (row) => row.penalty,
            (value) => value.toPrecision(3),
          ),
          measure("Log loss", (row) => row.log_loss, 4),
          numeric("Terms used", (row) => row.n_terms),
          text("Chosen", (row) => (row.chosen ? "Yes" : null)),
        ]),
      ),
    section(
      "Left out",
      table("Left out", model.dropped, [
        text("What", (row) => DROPPED[row.kind] ?? row.kind),
        text("Why", (row) => capital(row.reason)),
        numeric("Number", (row) => row.n),
      ]),
    ),
    section(
      "How it was fitted",
      facts(
        ["Method", model.method],
        ["Fitted", day(model.fitted)],
        ["Direction", model.sign_rule && capital(model.sign_rule)],
        ["Note", model.note],
        ["Options", optionsOf(model)],
      ),
    ),
  ];
}
