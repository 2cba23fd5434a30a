// A scene's code and its answers arrive as two components, in either order. They meet here, by the scene's name.

export function meetingPlace(name) {
  const place = ((globalThis.mbrlScenes ??= {})[name] ??= {});
  place.render ??= new Promise((resolve) => (place.offer = resolve));
  return place;
}
