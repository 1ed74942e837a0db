// Members' positions: which model speaks for a chamber, and its pictures.

const FAR_WING_NOTE =
  "often votes against large majorities, as members of a far wing do, and may be no moderate: such votes pull a position toward the other party.";
const KIND_ORDER = ["ideal_points", "vote_model", "text_ideal_points"];

const placedBy = (model) => (model.kind === "text_ideal_points" ? "their words" : "their votes");

// Of the models that place a body's members, the plainest that is fitted to its votes alone.
function leadModel(body) {
  const ranks = (model) => [
    KIND_ORDER.indexOf(model.kind),
    model.stale === true,
    model.converged === false,
    (model.options.venue ?? "floor") !== "floor",
    model.session_ids.length > 1 && !model.isDynamic,
    model.session_ids.length,
    model.options.shape !== "unfolding",
    model.dims,
    model.options.issues != null,
  ];
  const before = (a, b) =>
    ranks(a)
      .map((rank, n) => rank - ranks(b)[n])
      .find(Boolean) ?? 0;
  if (!("lead" in body)) {
    body.lead = data.models
      .filter((model) => model.dims && model.bodies.includes(body))
      .sort(before)[0];
  }
  return body.lead;
}

const pointOf = (model, seat) =>
  seat.member.points.find(
    (point) =>
      point.model === model &&
      (point.session_id == null || point.session_id === seat.body.session.id) &&
      (!model.options.by_party || point.party === seat.party),
  );

// Only some fits look for far wings, so one model's finding marks the member in any other of the
// same chamber that also puts them inward of their party's median.
function isFarWing(point) {
  const { model, member, party } = point;
  if (point.far_wing) return true;
  if (model.kind === "text_ideal_points" || model.options.shape === "unfolding") return false;
  const bodies = model.bodies.filter(
    (body) => (point.session_id ?? body.session.id) === body.session.id,
  );
  const flags = (other) =>
    other.far_wing && other.model.bodies.some((body) => bodies.includes(body));
  if (!member.points.some(flags)) return false;
  const peers = model.points.filter(
    (other) => other.party === party && other.session_id === point.session_id,
  );
  const home = median(peers.map((other) => other.at[0]));
  return party === NO_PARTY || !((point.at[0] - home) * home > 0);
}

// Each of a model's estimates for these seats, once, with the party and state of the latest.
function placed(model, seats) {
  const found = new Map(seats.map((seat) => [pointOf(model, seat), seat]));
  found.delete(undefined);
  return [...found].map(([point, { party, state }]) => ({ ...point, party, state }));
}

const allPlaced = (model) => model.points.map((point) => ({ ...point, state: point.member.state }));
const dimensionName = (model, dim) => (model.dims > 1 ? `Dimension ${dim + 1}` : "Position");

function positionText(point, dim = 0) {
  const range =
    point.low[dim] == null ? "" : ` (95% interval ${interval(point.low[dim], point.high[dim])})`;
  return decimal(point.at[dim]) + range;
}

function memberDot(point) {
  const { member, model, party } = point;
  const isHollow = isFarWing(point);
  return {
    item: member,
    group: party,
    look: party.look,
    isHollow,
    value: point.at[0],
    low: point.low[0],
    high: point.high[0],
    label: member.name + (isHollow ? " †" : ""),
    tip: () => [
      withTag(member.name, point),
      point.session_id && `Session ${point.session_id}`,
      ...point.at.map((_, dim) => `${dimensionName(model, dim)}: ${positionText(point, dim)}`),
      point.n_documents ? count(point.n_documents, "text") : count(point.n_votes, "vote"),
      isHollow && "† May be from a far wing, not a moderate",
    ],
  };
}

// The two largest parties, the one with the lower median first.
function sidesOf(points) {
  const benches = [...grouped(points, (point) => point.party)].filter(
    ([party]) => party.code != null,
  );
  const largest = sortedBy(benches, ([, own]) => -own.length).slice(0, 2);
  const sides = largest.map(([party, own]) => ({
    party,
    points: own,
    median: median(own.map((p) => p.at[0])),
  }));
  return sides.length === 2 ? sortedBy(sides, (side) => side.median) : [];
}

function positionNotes(model, points) {
  const flagged = unique(points.filter(isFarWing).map((point) => point.member));
  const alike = model.kind === "text_ideal_points" ? "word things" : "vote";
  const unit = model.options.anchors ? "Anchors set the scale." : "0 is the average member.";
  return [
    [
      `Members who ${alike} alike stand close together. ${unit} Model `,
      link(model),
      staleMark(model),
      ".",
    ],
    model.converged === false && " The fit did not converge.",
    flagged.length > 0 && [
      " † ",
      listed(flagged.map((member) => link(member))),
      `: ${flagged.length > 1 ? "each " : ""}${FAR_WING_NOTE}`,
    ],
  ];
}

function positionPicture(model, points, title, marked) {
  const caption = positionNotes(model, points);
  // A filter must not stretch the scale, which would make close members look far apart.
  const sessions = new Set(points.map((point) => point.session_id));
  const span = extent(
    model.points.filter((point) => sessions.has(point.session_id)).map((point) => point.at[0]),
  );
  return spread({
    title,
    caption,
    marked,
    span,
    dots: points.map(memberDot),
    axis: dimensionName(model, 0),
  });
}

function pathPicture(model, points, title, marked) {
  const ids = unique([...model.bodies.map((body) => body.session.id), ...model.session_ids]);
  const steps = ids.filter((id) => points.some((point) => point.session_id === id));
  const dots = points.map((point) => ({
    ...memberDot(point),
    step: steps.indexOf(point.session_id),
  }));
  const caption = [
    "A line follows one member from session to session. ",
    positionNotes(model, points),
  ];
  return paths({ title, caption, marked, dots, steps, axis: dimensionName(model, 0) });
}

// With no model: how often each member broke with their party, or else was outvoted.
function dissentPicture(seats, place, marked) {
  const records = recordsOf(seats);
  const byParty = records.some((record) => record.nAsPartisan);
  const [top, bottom] = byParty ? ["nBreaks", "nAsPartisan"] : ["nMinority", "nCast"];
  const what = byParty ? "against most of their party" : "on the smaller side";
  const dots = regulars(records, (record) => record[bottom]).map((record) => ({
    item: record.member,
    group: record.party,
    look: record.party.look,
    label: record.member.name,
    value: (100 * record[top]) / record[bottom],
    tip: () => [
      withTag(record.member.name, record),
      `${outOf(record[top], record[bottom], "votes")} ${what}`,
    ],
  }));
  const caption =
    "Floor votes only. Members with under half the usual number of votes are left out.";
  return spread({
    title: `${place}how often each member voted ${what}`,
    caption,
    marked,
    dots,
    namesLowest: false,
    axis: "% of their yeas and nays",
  });
}

// The main picture of one chamber's seats, over one session or several.
function chamberPicture(seats, marked) {
  const bodies = unique(seats.map((seat) => seat.body));
  const latest = bodies.findLast(leadModel);
  const place = bodies[0].label ? `${bodies[0].label}: ` : "";
  if (!latest) return dissentPicture(seats, place, marked);
  const model = leadModel(latest);
  const covered = bodies.filter((body) => model.bodies.includes(body));
  const points = placed(
    model,
    seats.filter((seat) => covered.includes(seat.body)),
  );
  const when =
    covered.length < bodies.length ? `, ${spanOf(covered.map((body) => body.session))}` : "";
  if (model.isDynamic && covered.length > 1) {
    return pathPicture(
      model,
      points,
      `${place}how members moved, by ${placedBy(model)}${when}`,
      marked,
    );
  }
  return positionPicture(
    model,
    points,
    `${place}where members stand, by ${placedBy(model)}${when}`,
    marked,
  );
}

const byChamber = (rows, bodyOf = (row) => row) => [
  ...grouped(
    rows,
    (row) => `${bodyOf(row).session.legislature.id}\n${bodyOf(row).chamber}`,
  ).values(),
];

function spanOf(sessions) {
  const [first, last] = [sessions[0].label, sessions.at(-1).label];
  const [, word] = `${first}\n${last}`.match(/ (session|Congress)\n.* \1$/) ?? [];
  if (first === last || !word) return fromTo(first, last);
  return `${first.slice(0, -word.length)}to ${last}${word === "session" ? "s" : "es"}`;
}
