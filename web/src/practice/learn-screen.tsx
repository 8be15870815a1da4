import { type Lesson, type Picture, Position } from "fourline";
import { Check } from "lucide-preact";
import type { VNode } from "preact";
import { Diagram } from "../board/board";
import { Page } from "../parts/layout";
import { myTraining } from "../storage/visitor";
import { counted } from "../words";
import { theCourse } from "./course";
import { DRILL_TITLE, DrillScreen } from "./drill";
import { LessonScreen } from "./lesson";

function addressOf(lesson: Lesson | undefined): string {
  return `?mode=learn&lesson=${lesson?.name ?? "drill"}`;
}

interface CardProps {
  href: string;
  picture: Picture;
  label: string;
  title: string;
  remark: string;
  isDone: boolean;
}

function Card({ href, picture, label, title, remark, isDone }: CardProps): VNode {
  return (
    <li>
      <a class="card lesson" href={href}>
        <span aria-hidden="true">
          <Diagram position={new Position(picture.fen)} marks={picture.marks} />
        </span>
        <span>
          <span class="label">{label}</span> <b>{title}</b>{" "}
          <span class={isDone ? "done" : "quiet"}>
            {isDone && <Check aria-hidden="true" />}
            {isDone ? "Done" : remark}
          </span>
        </span>
      </a>
    </li>
  );
}

function Contents(): VNode {
  const { lessons, defences } = theCourse.value;
  const training = myTraining();
  const isDone = (lesson: Lesson): boolean => training.lessons.includes(lesson.name);
  const next = lessons.find((lesson) => !isDone(lesson));
  const doneCount = lessons.filter(isDone).length;
  return (
    <Page title="Learn">
      <div class="row spread">
        <label class="course-progress">
          From the rules to the winning opening: {doneCount} of {lessons.length} lessons done
          <progress max={lessons.length} value={doneCount} />
        </label>
        <a class="button primary" href={addressOf(next)}>
          {doneCount === 0 ? "Start the first lesson" : "Go on"}
        </a>
      </div>
      <ol class="cards">
        {lessons.map((lesson, index) => (
          <Card
            key={lesson.name}
            href={addressOf(lesson)}
            picture={lesson.passage.pictures[0] as Picture}
            label={`Lesson ${index + 1}`}
            title={lesson.title}
            remark={counted(lesson.exercises.length, "exercise")}
            isDone={isDone(lesson)}
          />
        ))}
        <Card
          href={addressOf(undefined)}
          picture={{ fen: "44444", marks: [] }}
          label="Opening drill"
          title={DRILL_TITLE}
          remark={`${training.defences.length} of ${defences.length} first replies done`}
          isDone={training.defences.length === defences.length}
        />
      </ol>
    </Page>
  );
}

export function LearnScreen({ lesson: name }: { lesson: string | null }): VNode {
  if (name === "drill") return <DrillScreen />;
  const { lessons } = theCourse.value;
  const index = lessons.findIndex((lesson) => lesson.name === name);
  const lesson = lessons[index];
  return lesson ? <LessonScreen lesson={lesson} next={addressOf(lessons[index + 1])} /> : <Contents />;
}
