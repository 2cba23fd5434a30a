// What a state is called.

export function stateName(world, state) {
  return world.names?.[state] ?? `(${Math.floor(state / world.shape[1])},${state % world.shape[1]})`;
}
