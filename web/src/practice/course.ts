import { computed } from "@preact/signals";
import { course } from "fourline";
import { DISC_COLOURS } from "../words";

/** The lessons, the themes and the drill. They are read once, when a screen first needs them. */
export const theCourse = computed(() => course(DISC_COLOURS));
