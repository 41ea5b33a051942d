// Hands the texts of a LanceDB folder to Cikada, and rewrites each table without the rows that Cikada names.
// It never learns the phrase. Arguments: the folder of @lancedb/lancedb, and the database's.
import { once } from "node:events";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

/**
 * @typedef {import("@lancedb/lancedb").Table} Table
 * @typedef {import("@lancedb/lancedb").IndexConfig} IndexConfig
 * @typedef {{ rows: string[] | null, rewrite: boolean, prune: boolean }} Order
 */

const [library, folder] = process.argv.slice(-2);
/** @type {typeof import("@lancedb/lancedb")} */
const lancedb = createRequire(`${library}/`)(library);
const orders = createInterface({ input: process.stdin })[Symbol.asyncIterator]();

/** @param {object} message */
async function say(message) {
  if (!process.stdout.write(`${JSON.stringify(message)}\n`)) await once(process.stdout, "drain");
}

/**
 * @param {object} message
 * @returns {Promise<Order>}
 */
async function ask(message) {
  await say(message);
  return JSON.parse((await orders.next()).value ?? "");
}

/**
 * @param {unknown} value
 * @returns {string[]}
 */
function texts(value) {
  if (typeof value === "string") return [value];
  if (value instanceof Uint8Array) return [Buffer.from(value).toString()];
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return [];
  if ("toJSON" in value && typeof value.toJSON === "function") return texts(value.toJSON());
  return Object.values(value).flatMap(texts);
}

/**
 * @param {Table} table
 * @param {"row" | "old"} step
 */
async function sayRows(table, step) {
  const { fields } = await table.schema();
  const columns = fields.filter(({ type }) => /Utf8|Binary/.test(String(type))).map(({ name }) => name);
  if (columns.length === 0) return;
  // A name is read as SQL unless it is quoted.
  const selection = new Map(columns.map((name, i) => [`c${i}`, `\`${name}\``]));
  for await (const batch of everyRow(table).select(selection).withRowId()) {
    for (const row of batch) await say({ step, row: String(row._rowid), texts: texts(row) });
  }
}

/**
 * Early releases give ten rows unless they are told otherwise.
 * @param {Table} table
 */
function everyRow(table) {
  return table.query().limit(2 ** 31 - 1);
}

/**
 * Reads each earlier version that the next did not just add to, since that is where deleted rows live on.
 * @param {Table} table
 * @param {number[]} versions newest first
 */
async function sayOldRows(table, versions) {
  let later = await table.countRows();
  for (const version of versions) {
    await table.checkout(version);
    const count = await table.countRows();
    if (count > 0 && count >= later) await sayRows(table, "old");
    later = count;
  }
}

/** @param {IndexConfig & { distance?: string }} index */
function sameIndex({ indexType, indexDetails, distance }) {
  const { Index } = lancedb;
  const was = indexDetails ?? {};
  const vector = { distanceType: /** @type {"l2" | "cosine" | "dot" | undefined} */ (distance?.toLowerCase()) };
  /** @type {Record<string, () => import("@lancedb/lancedb").Index>} */
  const kinds = {
    btree: () => Index.btree(),
    bitmap: () => Index.bitmap(),
    labellist: () => Index.labelList(),
    ivfflat: () => Index.ivfFlat(vector),
    ivfpq: () => Index.ivfPq(vector),
    ivfrq: () => Index.ivfRq(vector),
    ivfhnswpq: () => Index.hnswPq(vector),
    ivfhnswsq: () => Index.hnswSq(vector),
    fts: () =>
      Index.fts({
        withPosition: was.with_position,
        baseTokenizer: was.base_tokenizer,
        language: was.language,
        maxTokenLength: was.max_token_length ?? undefined,
        lowercase: was.lower_case,
        stem: was.stem,
        removeStopWords: was.remove_stop_words,
        asciiFolding: was.ascii_folding,
        ngramMinLength: was.min_ngram_length,
        ngramMaxLength: was.max_ngram_length,
        prefixOnly: was.prefix_only,
      }),
  };
  return kinds[indexType.toLowerCase().replaceAll("_", "")]();
}

/**
 * Deleting only marks a row, and compacting leaves a file with few marks alone. So the other rows are written anew.
 * @param {Table} table
 * @param {string[]} rows
 */
async function rewrite(table, rows) {
  const indices = [];
  for (const index of await table.listIndices()) {
    indices.push({ ...index, distance: (await table.indexStats(index.name))?.distanceType });
  }
  const read = await table.version();
  const others = rows.length > 0 ? everyRow(table).where(`_rowid NOT IN (${rows.map(BigInt).join()})`) : everyRow(table);
  const kept = await others.toArrow();
  if (kept.numRows !== (await table.countRows()) - rows.length) throw new Error("rows are missing");
  // The library cannot write no rows, but does let go of a file whose rows are all deleted.
  await (kept.numRows > 0 ? table.add(kept, { mode: "overwrite" }) : table.delete("true"));
  const written = await table.version();
  if (written !== read + 1) {
    // Somebody else wrote in between, and their rows must not be lost.
    await table.checkout(written - 1);
    await table.restore();
    await say({ step: "busy" });
    return false;
  }
  for (const { name } of await table.listIndices()) await table.dropIndex(name);
  for (const index of indices) {
    try {
      await table.createIndex(index.columns[0], { name: index.name, config: sameIndex(index) });
    } catch {
      await say({ step: "unindexed" });
    }
  }
  return true;
}

/**
 * @param {Table} table
 * @param {boolean} deleteUnverified whether files that no version names go too, as those of a write under way would
 */
function prune(table, deleteUnverified) {
  return table.optimize({ cleanupOlderThan: new Date(), deleteUnverified });
}

await say({ step: "loaded" });
const database = await lancedb.connect(folder);
for (const name of await database.tableNames()) {
  const table = await database.openTable(name);
  const current = await table.version();
  const earlier = (await table.listVersions()).map(({ version }) => version).filter((version) => version < current);
  earlier.sort((a, b) => b - a);
  await sayRows(table, "row");
  await sayOldRows(await database.openTable(name), earlier);
  const order = await ask({ step: "table", table: name, pruned: earlier.length < current - 1 });
  if (order.rewrite && (await rewrite(table, order.rows ?? [])) && order.prune) {
    await prune(table, false);
    if ((await ask({ step: "pruned", table: name })).prune) await prune(table, true);
  }
}
await say({ step: "done" });
process.stdin.destroy();
