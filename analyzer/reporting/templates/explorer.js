// Looks up odds that the library has worked out. No rule of the game is written here.
(() => {
  const byId = (id) => document.getElementById(id);
  const grid = JSON.parse(byId("explorer-data").textContent);
  const unpack = (text) => new DataView(Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer);
  const rows = unpack(grid.rows);
  const index = unpack(grid.index);
  const special = { 0: "0%", 10000: "100%", 10001: "<0.01%", 10002: ">99.99%" };

  function show() {
    let cell = 0;
    for (const side of ["a", "b"]) {
      for (const field of grid.fields) {
        cell = cell * field.values.length + byId(`${side}-${field.name}`).selectedIndex;
      }
    }
    const row = grid.wide ? index.getUint32(4 * cell, true) : index.getUint16(2 * cell, true);
    grid.outcomes.forEach((outcome, column) => {
      const code = rows.getUint16(2 * (row * grid.outcomes.length + column), true);
      byId(`odds-${outcome.name}`).textContent = special[code] ?? `${(code / 100).toFixed(2)}%`;
    });
  }

  byId("explorer-form").addEventListener("change", () => {
    show();
    byId("explorer-said").textContent = `A's victory: ${byId("odds-a_victory").textContent}`;
  });
  addEventListener("pageshow", show);
  show();
})();
