"use strict";

// Turns each .viewer's three pictures into a canvas with a wipe, a flicker, zoom and pixel values.
class Viewer {
  constructor(root) {
    const numbers = (text) => text.split(",").map(Number);
    this.pictures = Object.fromEntries([...root.querySelectorAll("img")].map((img) => [img.dataset.role, img]));
    const [golden, capture] = root.dataset.names.split(",");
    this.names = { wipe: "wipe", flicker: "flicker", golden, capture, error: "error" };
    this.worst = numbers(root.dataset.worst);
    this.origin = numbers(root.dataset.origin);
    this.window = numbers(root.dataset.window);
    this.floats = new Float32Array(Uint8Array.from(atob(root.dataset.floats), (c) => c.charCodeAt(0)).buffer);
    this.width = this.pictures.golden.naturalWidth;
    this.height = this.pictures.golden.naturalHeight;
    this.mode = "wipe";
    this.probe = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
    this.build(root);
    this.fit();
    this.read(...this.worst);
    setInterval(() => {
      this.showsCapture = !this.showsCapture;
      if (this.mode === "flicker") this.draw();
    }, 450);
  }

  build(root) {
    const add = (parent, tag, properties) => parent.appendChild(Object.assign(document.createElement(tag), properties));
    root.classList.add("live");
    const tools = add(root, "div", { className: "tools" });
    this.buttons = Object.keys(this.names).map((mode) =>
      add(tools, "button", { textContent: this.names[mode], onclick: () => { this.mode = mode; this.draw(); } }));
    this.wipe = add(tools, "input", {
      type: "range", min: 0, max: 1000, value: 500, ariaLabel: "wipe",
      oninput: () => { this.mode = "wipe"; this.draw(); },
    });
    add(tools, "button", { textContent: "fit", onclick: () => this.fit() });
    add(tools, "button", { textContent: "worst pixel", onclick: () => this.showWorst() });
    this.canvas = add(root, "canvas", {
      width: 1100, height: Math.round(Math.min(640, Math.max(200, (1100 * this.height) / this.width))),
      title: "Scroll to zoom, drag to move",
    });
    this.readout = add(root, "p", { className: "readout" });
    this.canvas.onpointermove = (event) => {
      const scale = this.canvas.width / this.canvas.clientWidth;
      if (event.buttons) this.look(this.left + event.movementX * scale, this.top + event.movementY * scale, this.zoom);
      this.read(...this.pixelAt(event).map(Math.floor));
    };
    this.canvas.onwheel = (event) => {
      event.preventDefault();
      const [x, y] = this.pixelAt(event);
      const zoom = Math.min(128, Math.max(0.05, this.zoom * (event.deltaY < 0 ? 1.4 : 1 / 1.4)));
      this.look(this.left + x * (this.zoom - zoom), this.top + y * (this.zoom - zoom), zoom);
    };
  }

  pixelAt(event) {
    const scale = this.canvas.width / this.canvas.clientWidth;
    return [(event.offsetX * scale - this.left) / this.zoom, (event.offsetY * scale - this.top) / this.zoom];
  }

  look(left, top, zoom) {
    Object.assign(this, { left, top, zoom });
    this.draw();
  }

  centerOn(x, y, zoom) {
    this.look(this.canvas.width / 2 - x * zoom, this.canvas.height / 2 - y * zoom, zoom);
  }

  fit() {
    const zoom = Math.min(this.canvas.width / this.width, this.canvas.height / this.height);
    this.centerOn(this.width / 2, this.height / 2, zoom);
  }

  showWorst() {
    this.centerOn(this.worst[0] + 0.5, this.worst[1] + 0.5, 32);
    this.read(...this.worst);
  }

  // Floats near the worst pixel; elsewhere, and for integer files, the 8-bit picture's values.
  valueOf(role, x, y) {
    const [left, top, width, height] = this.window;
    if (this.floats.length && x >= left && y >= top && x < left + width && y < top + height) {
      const plane = (c) => ((role === "golden" ? c : c + 3) * height + y - top) * width + x - left;
      return [0, 1, 2].map((c) => this.floats[plane(c)].toPrecision(5)).join(" ");
    }
    this.probe.drawImage(this.pictures[role], x, y, 1, 1, 0, 0, 1, 1);
    return `${this.probe.getImageData(0, 0, 1, 1).data.slice(0, 3).join(" ")} of 255`;
  }

  read(x, y) {
    if (x < 0 || y < 0 || x >= this.width || y >= this.height) return;
    this.readout.textContent = `pixel ${x + this.origin[0]},${y + this.origin[1]}: ` +
      ["golden", "capture"].map((role) => `${this.names[role]} ${this.valueOf(role, x, y)}`).join(" | ");
  }

  draw() {
    const context = this.canvas.getContext("2d");
    const { width, height } = this.canvas;
    const paint = (role, from, to) => {
      context.save();
      context.beginPath();
      context.rect(from, 0, to - from, height);
      context.clip();
      context.drawImage(this.pictures[role], this.left, this.top, this.width * this.zoom, this.height * this.zoom);
      context.fillStyle = "#000a";
      context.fillRect(from, 0, 84, 26);
      context.fillStyle = "white";
      context.fillText(role === "error" ? "FLIP error" : this.names[role], from + 6, 18);
      context.restore();
    };
    context.clearRect(0, 0, width, height);
    context.imageSmoothingEnabled = this.zoom < 1;
    context.font = "14px sans-serif";
    context.strokeStyle = "white";
    if (this.mode === "wipe") {
      const split = (this.wipe.value / 1000) * width;
      paint("golden", 0, split);
      paint("capture", split, width);
      context.strokeRect(split, -1, 0, height + 2);
    } else {
      paint(this.mode === "flicker" ? (this.showsCapture ? "capture" : "golden") : this.mode, 0, width);
    }
    const [x, y] = this.worst;
    context.strokeRect(this.left + x * this.zoom - 3, this.top + y * this.zoom - 3, this.zoom + 6, this.zoom + 6);
    for (const button of this.buttons) button.ariaPressed = button.textContent === this.names[this.mode];
  }
}

window.addEventListener("load", () => {
  for (const root of document.querySelectorAll(".viewer")) new Viewer(root);
});
