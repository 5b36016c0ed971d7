// Times @mtgoncurve/landlord: node landlord.mjs PACKAGE_FOLDER LIST GAMES
import { readFileSync } from "node:fs";

const [folder, list, games] = process.argv.slice(2);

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

function seconds(runs) {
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
  return (user + system) / 1e6;
}

seconds(20000); // Unpacks its card data and warms up the compiler.
console.log(Math.min(...[1, 2, 3].map(() => seconds(Number(games)))));
