import { useEffect, useState } from "preact/hooks";
import { dayOf } from "../words";

/** Milliseconds. A timer for midnight itself would not count the time for which the device sleeps. */
const LOOK_EVERY = 1000;

/** A time in the present day, which changes when the day does. */
export function useToday(): Date {
  const [today, setToday] = useState(() => new Date());
  useEffect(() => {
    const timer = setInterval(() => dayOf(new Date()) !== dayOf(today) && setToday(new Date()), LOOK_EVERY);
    return () => clearInterval(timer);
  }, [today]);
  return today;
}
