// The list of members, and a page for each.

const MOST_SCALES = 4;
const BREAK_NOTE =
  "A break is a yea or nay on the floor against most of the member’s party, as it was that day.";
const ATTENDANCE_NOTE =
  "Attendance is the share of the floor votes held during a member’s service on which they voted yea, nay or present.";

const partyCell = (party) => [swatch(party.look), party.side ?? party.code];
const partyColumn = {
  head: "Party",
  value: (row) => row.party.code,
  cell: (row) => partyCell(row.party),
  kind: "short",
};
const stateColumn = hasStates && text("State", (row) => row.state);
const memberColumn = named("Member", (row) => row.member);
const rate = (head, top, bottom, places) =>
  percentage(head, (row) => share(row[top], row[bottom]), places);

const recordColumns = [
  numeric("Floor votes held", (row) => row.nSeated || null),
  rate("Attendance", "nVoted", "nSeated", 1),
  numeric("Breaks", (row) => (row.nAsPartisan ? row.nBreaks : null)),
  rate("Share of breaks", "nBreaks", "nAsPartisan", 1),
  !hasParties && rate("On the smaller side", "nMinority", "nCast", 1),
];

// A column for each dimension, so that no sort mixes two.
const positionColumns = (model, pointIn, suffix = "") =>
  Array.from({ length: model.dims }, (_, dim) =>
    numeric(
      dimensionName(model, dim) + suffix,
      (row) => pointIn(row)?.at[dim],
      (value, row) => decimal(value) + (isFarWing(pointIn(row)) ? " †" : ""),
    ),
  );

function membersPage() {
  const unseated = data.members
    .filter((member) => !member.seats.length)
    .map((member) => ({ member, party: member.party, state: member.state }));
  const [menus, rows] = filtered(
    [...data.seats, ...unseated],
    sessionFilters((seat) => seat.body?.session),
    chamberFilter((seat) => seat.body),
    partyFilter,
    stateFilter,
  );
  const seats = rows.filter((row) => row.body);
  const chambers = byChamber(seats, (seat) => seat.body);
  const records = [...chambers.flatMap(recordsOf), ...rows.filter((row) => !row.body)];
  const bodies = unique(seats.map((seat) => seat.body));
  const isOneSession = unique(bodies.map((body) => body.session)).length === 1;
  const models = unique(bodies.map(leadModel)).filter(
    (model) => model && (isOneSession || !model.isDynamic),
  );
  const scales =
    models.length > MOST_SCALES
      ? []
      : models.flatMap((model) => {
          const pointIn = (row) =>
            row.seats
              ?.filter((seat) => leadModel(seat.body) === model)
              .map((seat) => pointOf(model, seat))
              .at(-1);
          const where =
            isOneSession &&
            model.bodies[0].label &&
            model.bodies.every((body) => body.chamber === model.bodies[0].chamber);
          return positionColumns(
            model,
            pointIn,
            models.length > 1 ? `, ${where ? model.bodies[0].label : model.name}` : "",
          );
        });
  return [
    h("h1", "Members"),
    menus,
    chambers.length <= MOST_SCALES &&
      h(
        "div.pair",
        chambers.map((own) => chamberPicture(own)),
      ),
    table(
      "Members",
      records,
      [
        memberColumn,
        partyColumn,
        stateColumn,
        text("District", (row) => row.district),
        legislatureColumn((row) => row.bodies?.[0].session.legislature.label),
        chambers.length > 1 && text("Chamber", (row) => row.bodies?.[0].label),
        scales,
        recordColumns,
      ],
      { by: "Member", printsAll: true },
    ),
    seats.length > 0 &&
      note(
        ATTENDANCE_NOTE,
        " A presiding officer may by custom seldom vote. ",
        hasParties && BREAK_NOTE,
        models.length > 1 && " Each model has a scale of its own.",
      ),
  ];
}

function seatText({ body, party, state, district, since, until, is_delegate }) {
  const dates = [since && `from ${day(since)}`, until && `until ${day(until)}`]
    .filter(Boolean)
    .join(" ");
  return dotted(
    party.label !== party.code && party.code ? party.label.slice(0, -1) : party.code,
    state,
    district && `district ${district}`,
    is_delegate && "delegate",
    body?.label,
    dates,
  );
}

function standing(member, seats) {
  const seat = seats.findLast((one) => leadModel(one.body) && pointOf(leadModel(one.body), one));
  if (!seat) return member.points.length > 0 && mainPicture(member.points[0].model, member);
  const { body } = seat;
  const model = leadModel(body);
  const [point, points] = [pointOf(model, seat), placed(model, body.seats)];
  const [lower] = sidesOf(points);
  const from = lower
    ? `the end where ${lower.party.side ? `the ${lower.party.label} are` : `${lower.party.label} is`}`
    : "the left of the picture";
  const rank = ordinal(1 + howMany(points, (other) => other.at[0] < point.at[0]));
  const where = dotted(body.label, body.session.id != null && body.session.label);
  const title = `${where && `${where}: `}where members stand, by ${placedBy(model)}`;
  const moving = member.points
    .map((one) => one.model)
    .find((one) => one.isDynamic && howMany(member.points, (p) => p.model === one) > 1);
  return [
    isFarWing(point)
      ? warning(`† ${member.name} ${FAR_WING_NOTE}`)
      : h(
          "p",
          `At ${positionText(point)}, ${member.name} is ${rank} of ${points.length}, counting from ${from}. Where intervals overlap, the order is uncertain.`,
        ),
    h(
      "div.pair",
      positionPicture(model, points, title, member),
      moving && pathPicture(moving, allPlaced(moving), "Over time", member),
    ),
  ];
}

function estimatesTable(member) {
  const dims = extent(member.points.map((point) => point.at.length))[1];
  return table(
    "Estimates",
    member.points,
    [
      text(
        "Model",
        (point) => point.model.name,
        ({ model }) => [link(model), staleMark(model)],
      ),
      text("From", (point) => placedBy(point.model)),
      text("Session", (point) => point.session_id),
      member.points.some((point) => point.model.options.by_party) && partyColumn,
      Array.from({ length: dims }, (_, dim) => estimateColumns(dims, dim)).flat(),
      prose("Caveat", caveatOf),
    ],
    { size: 8 },
  );
}

function voteColumns() {
  const [first, ...rest] = rollcallColumns((vote) => vote.rollcall);
  return [first, text("Vote", (vote) => vote.position, voteCell), rest];
}

function subjectsTable(member, bodies) {
  const own = grouped(
    member.subjects.filter((row) => bodies.includes(row.body)),
    (row) => row.subject,
  );
  const rows = [...own].map(([subject, parts]) => ({
    subject,
    nVotes: sum(parts, (row) => row.n_votes),
    nBreaks: sum(parts, (row) => row.n_breaks),
    nExpected: sum(parts, (row) => row.n_votes * row.party_share),
  }));
  return table(
    "Subjects",
    rows,
    [
      text("Subject", (row) => row.subject),
      numeric("Votes", (row) => row.nVotes),
      numeric("Breaks", (row) => row.nBreaks),
      rate("Share", "nBreaks", "nVotes", 1),
      rate("The party’s share", "nExpected", "nVotes", 1),
    ],
    { by: "Breaks", isDescending: true, size: 10 },
  );
}

function memberPage(member) {
  const [menus, seats] = filtered(
    member.seats,
    sessionFilters((seat) => seat.body.session, null),
  );
  const record = seats.length > 0 && recordOf(seats);
  const bodies = record ? record.bodies : [];
  const votes = votesOf(seats).sort((a, b) => b.rollcall.n - a.rollcall.n);
  const own = new Map(votes.map((vote) => [vote.rollcall, vote]));
  const { rollcalls, rule } = keyVotes(bodies);
  const [voteMenus, listedVotes] = filtered(
    votes,
    voteFilter,
    venueFilter((vote) => vote.rollcall),
  );
  const nUnlisted = howMany(votes, (vote) => vote.isUnlisted);
  const sponsored = member.sponsored.filter(
    (bill) =>
      seats.length === member.seats.length || bodies.some((body) => body.session === bill.session),
  );
  const laws = howMany(sponsored, (bill) => bill.stage === "enacted");
  const span =
    bodies.some((body) => body.session.id != null) && spanOf(bodies.map((body) => body.session));
  return [
    h(
      "div.masthead",
      h(
        "div",
        h("h1", member.name),
        h("p.standfirst", dotted(seatText(seats.at(-1) ?? member), span)),
      ),
      h("div", menus),
    ),
    tiles(
      record.nSeated > 0 && [
        percent(record.nVoted / record.nSeated, 1),
        `attendance: voted on ${number(record.nVoted)} of ${number(record.nSeated)} floor votes held while seated`,
      ],
      record.nAsPartisan > 0 && [
        percent(record.nBreaks / record.nAsPartisan, 1),
        `against most of the party: ${number(record.nBreaks)} of ${number(record.nAsPartisan)} yeas and nays on the floor`,
      ],
      record.nCast > 0 && [
        percent(record.nMinority / record.nCast, 1),
        `on the smaller side: ${number(record.nMinority)} of ${number(record.nCast)} yeas and nays on the floor`,
      ],
      sponsored.length > 0 && [
        number(sponsored.length),
        `of this record’s bills and resolutions sponsored${sponsored.some((bill) => bill.stage) ? `; ${laws ? number(laws) : "none"} became law` : ""}`,
      ],
    ),
    nUnlisted > 0 &&
      note(
        `${count(nUnlisted, "roll")} held during this member’s service ${nUnlisted > 1 ? "do" : "does"} not list them, and ${nUnlisted > 1 ? "count" : "counts"} as missed.`,
        nUnlisted > record.nSeated / 2 &&
          " A presiding officer, such as a Speaker, may by custom seldom vote.",
      ),
    section("Position", standing(member, seats), estimatesTable(member)),
    section(
      "Key votes",
      note(rule),
      table(
        "Key votes",
        rollcalls
          .map((r) => own.get(r))
          .filter(Boolean)
          .slice(0, KEY_VOTES),
        voteColumns(),
      ),
    ),
    section(
      "Breaks with the party",
      note(BREAK_NOTE),
      table(
        "Breaks",
        votes.filter((vote) => vote.isBreak),
        voteColumns(),
        { size: 10 },
      ),
    ),
    section(
      "Breaks by subject",
      note(
        "A bill with no subject counts under each of its committees. The party’s share is that of all its members’ votes on the subject.",
      ),
      subjectsTable(member, bodies),
    ),
    section(
      "Positions by issue",
      note(SHIFT_NOTE),
      table(
        "Issues",
        sortedBy(member.shifts, (row) => -Math.abs(row.shift)),
        [shiftColumns, named("Model", (row) => row.model)],
        { size: 10 },
      ),
    ),
    section(
      "Bills sponsored",
      table(
        "Bills sponsored",
        sortedBy(sponsored.toReversed(), (bill) => -reached(bill)),
        billColumns(),
        { size: 10 },
      ),
    ),
    section(
      "Texts scored",
      table("Texts scored", member.texts, [textColumns, named("Model", (row) => row.model)], {
        size: 10,
      }),
    ),
    member.seats.length > 1 &&
      section(
        "Service",
        note(ATTENDANCE_NOTE),
        table(
          "Service",
          [...grouped(member.seats, (seat) => seat.body).values()].map(recordOf),
          [
            text("Session", (row) => row.bodies[0].session.label),
            prose("Seat", (row) => row.seats.map(seatText).join("; then ") || null),
            recordColumns,
          ],
          { size: 10 },
        ),
      ),
    section("Every vote", voteMenus, table("Every vote", listedVotes, voteColumns(), { size: 10 })),
  ];
}
