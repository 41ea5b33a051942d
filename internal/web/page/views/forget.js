// Forgetting: always a preview first, since it cannot be undone.

import { ask } from "../api.js";
import { h } from "../dom.js";
import { act, dialog, toast } from "../feedback.js";
import { callout } from "../widgets.js";
import { count, number, said } from "../words.js";

/**
 * @param {string} title
 * @param {Copy[]} copies
 */
const places = (title, copies) =>
  copies.length > 0 && [h("h3", null, title), h("ul.listing", null, copies.map(({ place, path, advice }) =>
    h("li", null, said(place), h("p.quiet", null, h("bdi", null, path)), advice && h("p", null, said(advice)))))];

/** @param {Forgotten} found */
const remains = ({ unreached, error }) => [places("Out of Cikada's reach", unreached), error && callout("bad", said(error))];

/** @param {string} phrase */
export const forget = (phrase) =>
  act("forget", async () => {
    const found = await ask("forget", { phrase });
    const entries = found.entries ?? [];
    if (found.reached.length === 0) {
      return dialog({ title: "Nothing to erase", body: () => [h("p", null, "The text is nowhere that Cikada can erase it."), remains(found)] });
    }
    let left = found;
    const isErased = await dialog({
      title: "Forget this for good?",
      confirm: "Forget for good",
      isFinal: true,
      body: () => [
        h("p", null, "Every entry that holds ", h("bdi.quoted", null, phrase), " goes whole, from the files and from their history. This cannot be undone."),
        found.matches > 0 && [h("h3", null, count(found.matches, "entry", "entries")),
          h("ul.listing", null, entries.map(({ text, file }) => h("li", null, h("bdi", null, text), h("p.quiet", null, h("bdi", null, file)))))],
        found.matches > entries.length && h("p.quiet", null, `And ${number(found.matches - entries.length)} more.`),
        places("It will be erased from", found.reached),
        remains(found),
      ],
      work: async () => (left = await ask("forget", { phrase, erase: true })),
    });
    if (!isErased) return;
    toast([`Erased from ${count(left.reached.length, "place")}.`], { failed: Boolean(left.error) });
    if (left.error || left.unreached.length > 0) await dialog({ title: "Some copies remain", body: () => remains(left) });
  });
