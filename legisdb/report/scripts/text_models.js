// The parts of a model's page that are about words: texts, topics and terms.

const TERM_NOTES = {
  wordscores: [
    "Word score",
    "A word’s score is the mean score of the reference texts that use it.",
  ],
  wordfish: [
    "Weight",
    "A positive weight marks a word that texts at the positive end use more. Common words come first.",
  ],
  naive_bayes: [
    "Share of its use",
    "The words that most mark each class. The share compares the word’s rate in that class with its rates in all of them.",
  ],
  party_logit: ["Weight", "A positive weight marks a word that goes with that party’s yeas."],
  bills: ["Weight", "Words of titles. A positive weight goes with passing the first chamber."],
  other: [
    "Weight",
    "A positive weight marks a word of bills that members at the positive end favour.",
  ],
};

const scoreText = (value) => decimal(value, 3);
const textColumns = [
  { head: "Text", value: (row) => row.id, kind: "name" },
  named("Author", (row) => row.member),
  partyColumn,
  prose(
    "Bill",
    (row) => row.bill?.label,
    ({ bill }) => [link(bill), bill.title && h("small", shortened(bill.title, 150))],
  ),
  measure("Score", (row) => row.score, 3),
  numeric(
    "95% interval",
    (row) => row.low,
    (low, row) => interval(low, row.high, 3),
  ),
  measure("Given score", (row) => row.ref_score, 3),
  text("Class", (row) => row.predicted),
  numeric("Probability", (row) => row.posterior, chance),
  text("Given class", (row) => row.given_class),
  numeric("Words", (row) => row.n_tokens),
  prose("Note", (row) => row.note),
];

function textPicture(model, texts, marked) {
  const classes = sortedBy(
    [
      ...grouped(
        texts.filter((row) => row.predicted != null),
        (row) => row.predicted,
      ),
    ],
    ([, own]) => -own.length,
  );
  if (classes.length) {
    const rows = classes
      .slice(0, MOST_NAMED_ROWS)
      .map(([name, own]) => [name, own.length / texts.length, number(own.length)]);
    return h(
      "figure",
      h("h3", "Texts in each class"),
      bars(rows),
      h(
        "figcaption",
        "Each text’s most probable class, those it learned from included. Model ",
        link(model),
        staleMark(model),
        ".",
      ),
    );
  }
  const scored = texts.filter((row) => row.score != null);
  const byParty = scored.some((row) => row.party.code != null);
  const [reference, other] = [
    { label: "References", look: "purple" },
    { label: "Texts", look: "plain" },
  ];
  const dots = scored.map((row) => {
    const group = byParty ? row.party : row.ref_score == null ? other : reference;
    const label =
      row.bill?.label ??
      (row.member?.texts.filter((one) => one.model === model).length === 1
        ? row.member.name
        : row.id);
    return {
      item: row.bill ?? row.member ?? row,
      group,
      look: group.look,
      label,
      value: row.score,
      low: row.low,
      high: row.high,
      tip: () => [
        label,
        row.bill?.title ?? (label === row.id && row.member?.name),
        `Score: ${scoreText(row.score)}`,
        row.ref_score != null && `A reference, given ${scoreText(row.ref_score)}`,
      ],
    };
  });
  const caption = [
    "Texts that use words alike stand close together. Model ",
    link(model),
    staleMark(model),
    ".",
  ];
  return spread({
    title: "Where texts stand, by their words",
    caption,
    dots,
    marked,
    axis: "Score",
  });
}

function textFindings(models) {
  const lines = models
    .filter((model) => !model.stale)
    .flatMap((model) => {
      const rows = model.points.length
        ? model.points.map((point) => ({ name: link(point.member), score: point.at[0] }))
        : model.texts
            .filter((row) => row.score != null)
            .map((row) => ({
              name: row.member ? [link(row.member), ` (${row.id})`] : row.id,
              score: row.score,
            }));
      const ordered = sortedBy(rows, (row) => row.score);
      const ends = [ordered[0], ordered.at(-1)];
      const all = count(rows.length, model.points.length ? "author" : "text");
      return rows.length < 2
        ? []
        : [
            h(
              "li",
              h("b", "Furthest apart:"),
              " ",
              listed(ends.map((row) => [row.name, ` at ${decimal(row.score)}`])),
              `, of ${all} in `,
              link(model),
              ".",
            ),
          ];
    });
  return lines.length > 0 && h("ul.findings", lines.slice(0, 4));
}

function textsOfModel(model) {
  const [menus, texts] = filtered(
    model.texts,
    partyFilter,
    filter("class", "Class", (row) => row.predicted),
  );
  const unscored = howMany(model.texts, (row) => row.score == null && row.predicted == null);
  return (
    model.texts.length > 0 &&
    section(
      "Texts",
      menus,
      textPicture(model, texts),
      note(
        `${count(model.texts.length, "text")}${unscored ? `, of which ${number(unscored)} could not be scored` : ""}.`,
      ),
      table("Texts", texts, textColumns, { by: "Score" }),
    )
  );
}

function termsOfModel(model) {
  const [head, meaning] = TERM_NOTES[model.method] ?? TERM_NOTES.other;
  const lists = [...grouped(model.terms, (row) => row.group)].flatMap(([group, own]) =>
    [false, true].map((isPositive) => {
      const name =
        model.method === "naive_bayes"
          ? group
          : dotted(group, isPositive ? "Positive end" : "Negative end");
      const columns = [
        text(name, (row) => row.term),
        measure(head, (row) => row.weight, 3),
      ];
      return table(
        name,
        own.filter((row) => row.is_positive === isPositive),
        columns,
        { size: 10 },
      );
    }),
  );
  return lists.length > 0 && section("The most telling words", note(meaning), h("div.pair", lists));
}

function topicsOfModel(model) {
  const dots = model.topics.map((row) => ({
    look: "plain",
    across: row.discrimination,
    up: row.difficulty,
    label: row.words.split(", ").slice(0, 2).join(", "),
    tip: () => [`Topic ${row.topic}, ${percent(row.share)} of the texts`, row.words],
  }));
  return section(
    "Topics",
    scatter({
      title: "Who supports bills on each topic",
      dots,
      named: sortedBy(dots, (dot) => -Math.abs(dot.across)),
      xName: "Favoured by the positive end",
      yName: "Support from everyone",
      caption:
        "Across is a topic’s discrimination, and up is its difficulty: the log odds of a yea from the average member.",
    }),
    table(
      "Topics",
      model.topics,
      [
        numeric("Topic", (row) => row.topic),
        prose("Its words", (row) => row.words),
        percentage("Share of the texts", (row) => row.share, 1),
        measure("Discrimination", (row) => row.discrimination),
        measure("Difficulty", (row) => row.difficulty),
      ],
      { size: 10 },
    ),
  );
}

const sidesOfModel = (model) =>
  section(
    "Each side’s words",
    note(
      "For each topic, the words that each end of the scale brings to it. The divide is how much its wording shifts from end to end.",
    ),
    table(
      "Sides",
      model.sides,
      [
        numeric("Topic", (row) => row.topic),
        prose("Everyone", (row) => row.neutral_words),
        prose("Negative end", (row) => row.left_words),
        prose("Positive end", (row) => row.right_words),
        percentage("Share", (row) => row.share, 1),
        measure("Divide", (row) => row.divide),
      ],
      { by: "Divide", isDescending: true, size: 10 },
    ),
  );

function correlation(pairs) {
  const [x, y] = ["across", "up"].map((key) => {
    const mean = sum(pairs, (pair) => pair[key]) / pairs.length;
    return pairs.map((pair) => pair[key] - mean);
  });
  const product = (a, b) => a.reduce((total, value, n) => total + value * b[n], 0);
  return product(x, y) / Math.sqrt(product(x, x) * product(y, y));
}

// Against the model of votes whose members are most nearly the same.
function speechPicture(model, points) {
  const pairsWith = (other) =>
    points.flatMap((point) => {
      const own = point.member.points.filter((one) => one.model === other);
      const voted = own.find((one) => model.session_ids.includes(one.session_id)) ?? own.at(-1);
      const dot = memberDot(point);
      return voted
        ? [
            {
              ...dot,
              across: voted.at[0],
              up: point.at[0],
              tip: () => [
                dot.tip()[0],
                `By words: ${positionText(point)}`,
                `By votes: ${positionText(voted)}`,
              ],
            },
          ]
        : [];
    });
  const matches = data.models
    .filter((other) => other.kind === "ideal_points")
    .map((other) => ({ other, dots: pairsWith(other) }));
  const [best] = sortedBy(
    matches,
    ({ other, dots }) => -dots.length / (other.n_legislators + points.length - dots.length),
  );
  if (!(best?.dots.length >= 3)) return null;
  const caption = [
    `The correlation is ${decimal(correlation(best.dots))}, among the ${best.dots.length} who are also in `,
    link(best.other),
    staleMark(best.other),
    ".",
  ];
  return scatter({
    title: "Words against votes",
    caption,
    dots: best.dots,
    xName: "Position by votes",
    yName: "Position by words",
  });
}
