// The systems themselves. Each draws itself, and returns where a pose so many steps ahead should be shown.
import { clamp, figures, range } from "../../../../player/js/numbers.js";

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

/** A boat that has left the picture is shown at its edge. */
function drawBoat(pen, room, [x, y]) {
  const { palette } = pen;
  const edge = [clamp(x, room.x, room.x + room.width), clamp(y, room.y, room.y + room.height)];
  if (edge[0] === x && edge[1] === y)
    return pen.disc(x, y, 7, { fill: palette.real, stroke: palette.page, width: 1.5 });
  pen.disc(...edge, 7, { fill: palette.page, stroke: palette.real, width: 2 });
  const inside = [clamp(x, room.x + 50, room.x + room.width - 50), clamp(y, room.y + 18, room.y + room.height - 18)];
  pen.text("out of sight", ...inside, { size: 12, colour: palette.real, halo: palette.page });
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
  drawBoat(pen, room, place(pose));
  return { place, hint: "the gold disc is the landing" };
}

function reef(pen, room, { pose, facts, trail, tables, taken }) {
  const { palette } = pen;
  const [[left, right], { centre, radius, damage }] = [facts.limits, facts.scenery];
  const scale = Math.min(room.width / (right - left), room.height / (3.4 * radius));
  const place = ([u, v]) => [
    room.x + room.width / 2 + scale * (u - (left + right) / 2),
    room.y + room.height / 2 - scale * v,
  ];
  const [x, y] = place(centre);
  const water = pen.context.createRadialGradient(x, y, scale * radius, x, y, scale * (radius + 1));
  water.addColorStop(0, palette.shade(0.5).fill);
  water.addColorStop(1, palette.shade(0.1).fill);
  pen.box(room.x, room.y, room.width, room.height, { fill: water });
  pen.disc(x, y, scale * radius, { fill: palette.cliff, stroke: palette.danger, width: 1.5 });
  pen.text(`rocks: −${damage}`, x + 0.15 * scale * radius, y, { colour: palette.ink, weight: 600 });
  pen.path(trail.map(place), { stroke: palette.real, width: 1.5, alpha: 0.8 });
  trail.slice(1).forEach((point, at) => {
    if (tables.steps.reward[taken.start - 1 + at] > -damage) return;
    const [u, v] = place(point);
    for (const side of [-4, 4])
      pen.path(
        [
          [u - 4, v - side],
          [u + 4, v + side],
        ],
        { stroke: palette.danger, width: 2 },
      );
  });
  drawBoat(pen, room, place(pose));
  return { place, hint: "bluer water pays more; × marks a hit" };
}

function mountainCar(pen, room, { pose, facts, taken, hasActed }) {
  const { palette, context } = pen;
  const [[left, right], { flag }] = [facts.limits, facts.scenery];
  const [rise, size] = [Math.min(0.26 * room.height, 0.24 * room.width), clamp(room.width / 22, 12, 20)];
  const ground = (u) => [
    room.x + size + ((room.width - 2 * size) * (u - left)) / (right - left),
    room.y + room.height - 0.1 * room.height - rise * (1 + Math.sin(3 * u)),
  ];
  const road = range(67).map((at) => ground(left + ((right - left) * (at - 5)) / 56));
  const foot = room.y + room.height + 2;
  pen.path([[road[0][0], foot], ...road, [road.at(-1)[0], foot]], { fill: palette.wall, alpha: 0.16 });
  pen.path(road, { stroke: palette.wall, width: 2 });
  const [poleX, poleY] = ground(flag);
  const pennant = [
    [0, 2.6],
    [1.1, 2.2],
    [0, 1.8],
  ].map(([u, v]) => [poleX + u * size, poleY - v * size]);
  pen.path([[poleX, poleY], pennant[0]], { stroke: palette.ink, width: 1.5 });
  pen.path(pennant, { closed: true, fill: palette.gold, stroke: palette.reward });

  const [[x, y], [nextX, nextY]] = [ground(pose[0]), ground(pose[0] + 0.01)];
  context.save();
  context.translate(x, y);
  context.rotate(Math.atan2(nextY - y, nextX - x));
  pen.box(-size, -size, 2 * size, 0.65 * size, { fill: palette.real, radius: 4 });
  pen.box(-0.55 * size, -1.4 * size, size, 0.6 * size, { fill: palette.real, radius: 4 });
  for (const side of [-0.55, 0.55])
    pen.disc(side * size, -0.3 * size, 0.27 * size, { fill: palette.ink, stroke: palette.page });
  const push = hasActed ? taken.force : 0;
  if (Math.abs(push) > 0.15)
    pen.arrow([-size * push, 0.7 * size], [size * push, 0.7 * size], { stroke: palette.accent, width: 2.5 });
  context.restore();
  const headroom = 0.9 * room.height - 2 * rise - size - 8;
  const place = ([u], ahead) => {
    const [across, down] = ground(clamp(u, left - 0.1, right + 0.1));
    return [across, down - size - ahead * headroom];
  };
  return { place, hint: "later imagined steps are drawn higher up" };
}

function acrobot(pen, room, { pose, taken, hasActed, trail }) {
  const { palette } = pen;
  const [pivot, link] = [[room.x + room.width / 2, room.y + room.height / 2], Math.min(room.width, room.height) / 4.4];
  const from = ([x, y], angle, length = link) => [x + length * Math.sin(angle), y + length * Math.cos(angle)];
  const place = ([upper, , elbow]) => from(from(pivot, upper), upper + elbow);
  const [goal, elbow] = [pivot[1] - link, from(pivot, pose[0])];
  pen.box(room.x, room.y, room.width, goal - room.y, { fill: palette.gold, alpha: 0.14 });
  pen.path(
    [
      [room.x, goal],
      [room.x + room.width, goal],
    ],
    { stroke: palette.gold, width: 2.5 },
  );
  pen.path(trail.slice(-8).map(place), { stroke: palette.real, width: 1.5, alpha: 0.5 });
  pen.path([pivot, elbow, place(pose)], { stroke: palette.real, width: link / 8 });
  pen.disc(...place(pose), link / 9, { fill: palette.real });
  for (const joint of [pivot, elbow]) pen.disc(...joint, 4, { fill: palette.ink });
  if (hasActed && taken.force) {
    const arc = range(13).map((step) =>
      from(elbow, pose[0] + pose[2] + (step / 12 - 0.5) * taken.force * 2.2, link / 3),
    );
    pen.path(arc.slice(0, -1), { stroke: palette.accent, width: 2.5 });
    pen.arrow(arc.at(-3), arc.at(-1), { stroke: palette.accent, width: 2.5 });
  }
  return { place, hint: "the tip must pass the gold line" };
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

export const SYSTEMS = {
  pendulum,
  "cart-pole": cartPole,
  river,
  reef,
  "mountain-car": mountainCar,
  "mountain-car-continuous": mountainCar,
  acrobot,
  own: strip,
};
