// What the front page says of some sessions. Each finding is [its gist, its evidence], or nothing.

const MOST_FINDINGS = 4;
const MOST_TIED = 3;
const FEWEST_VOTES = 20; // for a position to count in a finding

const inChamber = ([body]) => (body.label ? ` in the ${body.label}` : "");
const isFirm = (point) => point.n_documents != null || point.n_votes >= FEWEST_VOTES;
const floorOf = (bodies) => bodies.flatMap((body) => counted(body).floor);
const tagged = (row) => link(row.member, withTag(row.member.name, row));
const clauses = (parts) => parts.flatMap((part, n) => [n > 0 && "; ", part]);

function partyLineFinding(chambers) {
  const split = chambers.filter(
    (bodies) => bodies.every((body) => counted(body).mainParties.length) && floorOf(bodies).length,
  );
  if (!split.length) return null;
  const pairs = unique(
    split.flat().map((body) =>
      body.mainParties
        .map((party) => party.label)
        .sort()
        .join(" and most "),
    ),
  );
  const isAmerican = split.flat().every((body) => body.mainParties.every((party) => party.side));
  const who =
    pairs.length === 1 && isAmerican ? `Most ${pairs[0]}` : "Majorities of the two largest parties";
  const isAll =
    floorOf(split.flat()).length ===
    sum(split.flat(), (body) => howMany(body.rollcalls, (r) => r.on_floor));
  const opposed = (bodies) => howMany(floorOf(bodies), (r) => r.isPartyLine);
  return [
    `The parties split on ${percent(opposed(split.flat()) / floorOf(split.flat()).length)} of floor votes.`,
    [
      `${who} took opposite sides on `,
      listed(
        split.map((bodies) => outOf(opposed(bodies), floorOf(bodies).length) + inChamber(bodies)),
      ),
      ". ",
      !isAll && h("small", "Counting roll calls with members’ yeas and nays."),
    ],
  ];
}

function dividedFinding(chambers) {
  const floor = talliedIn(chambers.flat());
  if (!floor.length) return null;
  const close = howMany(floor, (r) => minorityShare(r) >= 0.4);
  const unopposed = howMany(floor, (r) => minorityShare(r) === 0);
  return [
    `${percent(close / floor.length)} of the votes were close.`,
    `On ${number(close)} of ${count(floor.length, "floor vote")}, the smaller side had two fifths or more of the yeas and nays.${unopposed ? ` On ${number(unopposed)}, nobody was on the other side.` : ""}`,
  ];
}

// Who in each chamber has the highest top / bottom.
function leaders(chambers, top, bottom) {
  return chambers.flatMap((bodies) => {
    const records = regulars(recordsOf(seatsOf(bodies)), (record) => record[bottom]);
    const rate = (record) => record[top] / record[bottom];
    const [, most] = extent(records.map(rate));
    const first = records.filter((record) => rate(record) === most);
    if (!(most > 0) || first.length > MOST_TIED) return [];
    const isFlagged = ({ seats }) =>
      seats.some((seat) => {
        const point = leadModel(seat.body) && pointOf(leadModel(seat.body), seat);
        return point && isFarWing(point);
      });
    const each = (record) => [
      tagged(record),
      isFlagged(record) && "†",
      `, on ${outOf(record[top], record[bottom], "votes")}`,
    ];
    return [[listed(first.map(each)), inChamber(bodies)]];
  });
}

function dissentFinding(chambers) {
  const rebels = leaders(chambers, "nBreaks", "nAsPartisan");
  const found = rebels.length ? rebels : leaders(chambers, "nMinority", "nCast");
  const gist = rebels.length
    ? "Likeliest to vote against their party:"
    : "Likeliest to be outvoted:";
  return (
    found.length > 0 && [
      gist,
      [
        clauses(found),
        ". ",
        h("small", "Among members with at least half the usual number of votes."),
      ],
    ]
  );
}

// The fewest members of two parties that any line across the scale leaves on the other's side, as
// each list of them that some line gives.
function strays([lower, upper]) {
  const cuts = [
    -Infinity,
    ...unique([...lower.points, ...upper.points].map((point) => point.at[0])),
  ];
  const lists = cuts.map((cut) => [
    ...lower.points.filter((point) => point.at[0] > cut),
    ...upper.points.filter((point) => point.at[0] <= cut),
  ]);
  const [fewest] = extent(lists.map((list) => list.length));
  return lists.filter((list) => list.length === fewest);
}

// For one session only, since estimates of different sessions need not share a scale.
function overlapFinding(chambers) {
  const found = chambers
    .filter((bodies) => bodies.length === 1 && leadModel(bodies[0]))
    .flatMap((bodies) => {
      const model = leadModel(bodies[0]);
      const all = placed(model, bodies[0].seats);
      // One estimate for the votes of two parties belongs to neither.
      const isSwitcher = ({ member }) =>
        !model.options.by_party && howMany(member.seats, (seat) => seat.body === bodies[0]) > 1;
      const points = all.filter(
        (point) => isFirm(point) && !isFarWing(point) && !isSwitcher(point),
      );
      const sides = sidesOf(points);
      if (!sides.length || model.stale || sides.some((side) => side.points.length < 3)) return [];
      const [astray, ...others] = strays(sides);
      const names = !others.length &&
        astray.length > 0 &&
        astray.length <= MOST_TIED && [
          " (",
          listed(astray.map((point) => link(point.member))),
          ")",
        ];
      return [
        {
          bodies,
          names,
          n: astray.length,
          size: sum(sides, (side) => side.points.length),
          isPartial: points.length < all.length,
        },
      ];
    });
  if (!found.length) return null;
  const aside =
    found.some((one) => one.isPartial) &&
    h(
      "small",
      `Leaving out any who changed party, are placed by under ${FEWEST_VOTES} votes or are marked †.`,
    );
  const total = sum(found, ({ n }) => n);
  if (!total) {
    const among = listed(
      found.map(({ bodies, size }) => `their ${number(size)} members${inChamber(bodies)}`),
    );
    return [
      "The two largest parties do not overlap.",
      ["On the scale, one ends before the other begins, among ", among, ". ", aside],
    ];
  }
  const counts = listed(
    found.map(({ bodies, names, n, size }) => [
      `${n || "none"} of their ${number(size)} members${inChamber(bodies)}`,
      names,
    ]),
  );
  const gist = `${count(total, "member stands", "members stand")} among the other party.`;
  return [
    gist,
    [
      "The line that best separates the two largest parties has, on the wrong side, ",
      counts,
      ". ",
      aside,
    ],
  ];
}

// The ends of the scale in the latest session that a model places.
function endsFinding(chambers) {
  const found = chambers
    .map((bodies) => bodies.findLast(leadModel))
    .filter((body) => body && !leadModel(body).stale)
    .flatMap((body) => {
      const points = sortedBy(placed(leadModel(body), body.seats), (point) => point.at[0]);
      if (points.length < 2) return [];
      const isTied =
        points[0].at[0] === points[1].at[0] || points.at(-1).at[0] === points.at(-2).at[0];
      if (isTied || points.some(isFarWing) || ![points[0], points.at(-1)].every(isFirm)) return [];
      const when =
        body.session.id != null && chambers.some((bodies) => bodies.length > 1)
          ? ` (${body.session.label})`
          : "";
      return [
        [
          listed(
            [points[0], points.at(-1)].map((point) => [
              tagged(point),
              ` at ${decimal(point.at[0])}`,
            ]),
          ),
          `, of ${points.length} members${inChamber([body])}${when}`,
        ],
      ];
    });
  return found.length > 0 && ["Furthest apart on the scale:", [clauses(found), "."]];
}

function moveFinding(chambers) {
  const [bodies] = chambers;
  const model = chambers.length === 1 && bodies.length > 1 && leadModel(bodies.at(-1));
  if (!model?.isDynamic || model.stale) return null;
  const trails = [
    ...grouped(placed(model, seatsOf(bodies)), (point) => point.member).values(),
  ].filter((own) => own.length > 1);
  const [trail] = sortedBy(trails, (own) => -Math.abs(own.at(-1).at[0] - own[0].at[0]));
  if (!trail) return null;
  const [from, to] = [trail[0], trail.at(-1)].map(
    (point) => `${decimal(point.at[0])} in session ${point.session_id}`,
  );
  return [
    "Moved furthest between first session and last:",
    [
      link(trail[0].member),
      `, from ${from} to ${to}, of ${trails.length} who sat in more than one.`,
    ],
  ];
}

function closeFinding(chambers) {
  const judged = talliedIn(chambers.flat()).filter(
    (r) => isRuleKnown(r) && !isDisputed(r) && r.carried != null,
  );
  const bare = howMany(judged, (r) => r.carried && r.yeas <= r.needed);
  return (
    bare > 0 && [
      `${count(bare, "question")} carried with no vote to spare,`,
      `of ${number(howMany(judged, (r) => r.carried))} that carried on the floor${judged.length < talliedIn(chambers.flat()).length ? " and whose rule is known" : ""}.`,
    ]
  );
}

function lawFinding(sessions) {
  const bills = sessions
    .flatMap((session) => session.bills)
    .filter((bill) => bill.stage && bill.last_stage === "enacted");
  if (!bills.length) return null;
  const [laws, pending] = [
    howMany(bills, (bill) => bill.stage === "enacted"),
    howMany(bills, (bill) => bill.pending),
  ];
  return [
    `${count(laws, "bill")} ${pending ? "had become" : "became"} law,`,
    `of ${number(bills.length)} with a history in this record (${percent(laws / bills.length)}).${pending ? ` ${number(pending)} were still pending when it ends.` : ""}`,
  ];
}

function findings(sessions) {
  const chambers = byChamber(sessions.flatMap((session) => session.bodies));
  const found = [
    partyLineFinding(chambers) ?? dividedFinding(chambers),
    dissentFinding(chambers),
    overlapFinding(chambers) ?? endsFinding(chambers),
    lawFinding(sessions),
    moveFinding(chambers),
    closeFinding(chambers),
  ]
    .filter(Boolean)
    .slice(0, MOST_FINDINGS);
  return (
    found.length > 0 &&
    h(
      "ul.findings",
      found.map(([gist, evidence]) => h("li", h("b", gist), " ", evidence)),
    )
  );
}
