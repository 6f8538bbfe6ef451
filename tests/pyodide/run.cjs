// Runs check.py under Pyodide: node run.cjs FOLDER, where the library is installed in FOLDER.
const { readFileSync } = require("node:fs");
const { join } = require("node:path");
const { loadPyodide } = require("pyodide");

async function main() {
  const pyodide = await loadPyodide();
  pyodide.mountNodeFS("/site", process.argv[2]);
  pyodide.runPython("import sys; sys.path.append('/site')");
  pyodide.runPython(readFileSync(join(__dirname, "check.py"), "utf8"));
}

main().catch((error) => {
  console.error(error.message);
  process.exit(1);
});
