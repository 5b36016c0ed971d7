// Times @mtgoncurve/landlord to a standard error on every spell, and prints its seconds and games:
// node landlord.mjs PACKAGE_FOLDER LIST ERROR
import { readFileSync } from "node:fs";

const [folder, list, error] = process.argv.slice(2);

// The package is built for a bundler, so its WebAssembly has to be linked by hand.
globalThis.self ??= globalThis;
const source = readFileSync(`${folder}/landlord.js`, "utf8").replace(
  /import \* as wasm .*/,
  "let wasm; export const link = (exports) => { wasm = exports; };",
);
const landlord = await import(`data:text/javascript,${encodeURIComponent(source)}`);
const module = new WebAssembly.Module(readFileSync(`${folder}/landlord_bg.wasm`));
const glue = WebAssembly.Module.imports(module)[0].module;
landlord.link(new WebAssembly.Instance(module, { [glue]: landlord }).exports);

function play(runs) {
  const start = process.cpuUsage();
  const answer = landlord.mtgoncurve_run({
    code: readFileSync(list, "utf8"),
    runs,
    on_the_play: true,
    mulligan_down_to: 4,
    mulligan_on_lands: [0, 1, 6, 7],
    acceptable_hand_list: [],
  });
  if (typeof answer === "string") throw new Error(answer);
  const { user, system } = process.cpuUsage(start);
  const chances = answer.card_observations.map(({ observations }) => observations.mana / runs);
  return { seconds: (user + system) / 1e6, variance: Math.max(...chances.map((p) => p * (1 - p))) };
}

// The first call also unpacks its card data and warms up the compiler. The first at a new size
// waits for memory, and can take four times as long. So the games are played in equal parts, and
// each part counts as the quickest.
const PARTS = 5;
const games = Math.round(play(20000).variance / Number(error) ** 2);
const times = Array.from({ length: PARTS }, () => play(Math.ceil(games / PARTS)).seconds);
console.log(PARTS * Math.min(...times), games);
