// The systems themselves. Each draws itself, and returns where a pose so many steps ahead should be shown.
import { clamp, figures, range } from "../../../player/js/numbers.js";

export function drawRod(pen, [x, y], angle, length, style) {
  const tip = [x - length * Math.sin(angle), y - length * Math.cos(angle)];
  pen.path([[x, y], tip], { stroke: pen.palette.real, width: length / 9, ...style });
  return tip;
}

function pendulum(pen, room, moment) {
  const { palette } = pen;
  const [x, y, reach] = [room.x + room.width / 2, room.y + room.height / 2, Math.min(room.width, room.height) / 2 - 6];
  const at = (angle, radius) => [x - radius * Math.sin(angle), y - radius * Math.cos(angle)];
  const length = 0.52 * reach;
  pen.disc(x, y, length, { stroke: palette.rule });
  pen.path([at(0, length - 7), at(0, reach)], { stroke: palette.gold, width: 3, alpha: 0.7 });
  pen.disc(...drawRod(pen, [x, y], moment.pose[0], length), length / 9, { fill: palette.real });
  pen.disc(x, y, 4, { fill: palette.ink });
  const torque = moment.hasActed ? moment.taken.force : 0;
  if (Math.abs(torque) > 0.15) {
    const arc = range(13).map((step) => at(moment.pose[0] + Math.PI + (step / 12 - 0.5) * torque * 1.4, length / 3.2));
    pen.path(arc.slice(0, -1), { stroke: palette.accent, width: 2.5 });
    pen.arrow(arc.at(-3), arc.at(-1), { stroke: palette.accent, width: 2.5 });
  }
  return {
    place: ([angle], ahead) => at(angle, length + (reach - length) * ahead),
    hint: "later imagined steps are drawn further out",
  };
}

function cartPole(pen, room, { pose, facts, taken, hasActed }) {
  const { palette } = pen;
  const { track, fall } = facts.scenery;
  const [scale, ground, length] = [room.width / (2 * track + 1.2), room.y + room.height - 40, room.height * 0.36];
  const across = (place) => room.x + room.width / 2 + scale * place;
  const [x, y] = [across(pose[2]), ground - 24];
  pen.path(
    [
      [across(-track), ground],
      [across(track), ground],
    ],
    { stroke: palette.soft, width: 2 },
  );
  for (const side of [-1, 1]) {
    pen.box(across(side * track) - 2, ground - 16, 4, 24, { fill: palette.danger });
    drawRod(pen, [x, y], side * fall, length, { stroke: palette.danger, width: 1, alpha: 0.6 });
  }
  pen.box(x - 26, y, 52, 21, { fill: palette.wall, radius: 4 });
  drawRod(pen, [x, y], -pose[0], length, {
    width: 8,
    stroke: hasActed && taken.terminated ? palette.danger : palette.real,
  });
  const push = taken.force;
  if (hasActed)
    pen.arrow([x - 16 * push, ground + 18], [x + 22 * push, ground + 18], { stroke: palette.accent, width: 2.5 });
  const place = ([angle, , cart], ahead) => [
    across(cart) + length * Math.sin(clamp(angle, -1.5, 1.5)),
    y - length - ahead * (y - length - room.y - 6),
  ];
  return { place, hint: "later imagined steps are drawn higher up" };
}

function river(pen, room, { pose, facts, trail }) {
  const { palette } = pen;
  const [[left, right, low, high], { landing, currents }] = [facts.limits, facts.scenery];
  const place = ([u, v]) => [
    room.x + (room.width * (u - left)) / (right - left),
    room.y + (room.height * (high - v)) / (high - low),
  ];
  const water = pen.context.createLinearGradient(room.x, 0, room.x + room.width, 0);
  for (const [u, speed] of currents)
    water.addColorStop(clamp((u - left) / (right - left), 0, 1), palette.shade(0.12 + 4 * speed).fill);
  pen.box(room.x, room.y, room.width, room.height, { fill: water });
  currents.forEach(([u, speed], at) => {
    for (let v = high - 0.1 - 0.2 * (at % 2); speed > 0.03 && v > low; v -= 0.4)
      pen.arrow(place([u, v]), place([u, v - 2 * speed]), { stroke: palette.accent, width: 1, head: 5, alpha: 0.55 });
  });
  pen.disc(...place(landing), 10, { fill: palette.gold, stroke: palette.reward, width: 1.5 });
  pen.path(trail.map(place), { stroke: palette.real, width: 2.5 });
  pen.disc(...place(pose), 7, { fill: palette.real, stroke: palette.page, width: 1.5 });
  return { place, hint: "the gold disc is the landing" };
}

/** An environment of somebody's own: its first number against time. */
function strip(pen, room, { facts, trail }) {
  const { palette } = pen;
  const [[low, high], now] = [facts.limits, room.x + 0.55 * room.width];
  const up = (u) => room.y + (room.height * (high - u)) / (high - low);
  pen.path(
    [
      [now, room.y],
      [now, room.y + room.height],
    ],
    { stroke: palette.rule },
  );
  for (const u of [low + 0.1 * (high - low), high - 0.1 * (high - low)])
    pen.text(figures(u, 2), room.x + 4, up(u), { size: 11, colour: palette.soft, align: "left" });
  const stride = (0.45 * room.width) / facts.horizon;
  pen.path(
    trail.map(([u], at) => [now - stride * (trail.length - 1 - at), up(u)]),
    { stroke: palette.real, width: 2.5 },
  );
  pen.disc(now, up(trail.at(-1)[0]), 5, { fill: palette.real });
  return { place: ([u], ahead) => [now + 0.45 * room.width * ahead, up(u)], hint: "observation 0 against time" };
}

export const SYSTEMS = { pendulum, "cart-pole": cartPole, river, own: strip };
