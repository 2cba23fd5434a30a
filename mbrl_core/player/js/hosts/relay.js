// The only code that travels with each answer.
import { meetingPlace } from "./meeting.js";

export default async (component) => (await meetingPlace(component.name).render)(component);
