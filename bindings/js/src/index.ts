export type {
  Cell,
  Course,
  Ending,
  ErrorCode,
  Exercise,
  Goal,
  Lesson,
  Player,
  Puzzle,
  PuzzleTheme,
  RulesOptions,
  Standing,
  Theme,
} from "../generated/rules.js";
export type {
  Basis,
  Estimate as Guess,
  Explanation,
  Feedback,
  Grade,
  Hint,
  Line,
  Mark,
  MarkKind,
  MoveReview,
  Oversight,
  Passage,
  Picture,
  Plan,
  Progress,
  Proved,
  Reason,
  ReasonKind,
  Review,
  SearchReport,
  Strategy,
  Totals,
  Value as Estimate,
  Verdict,
  Wdl,
} from "../generated/search.js";
export {
  type AnalysisOptions,
  Analyzer,
  type ExplainOptions,
  type LineOptions,
  type ReviewOptions,
  type TimedOptions,
} from "./analyzer.js";
export { preloadBook } from "./book.js";
export {
  Coach,
  type CoachOptions,
  type DrillOptions,
  type FaultOptions,
  type FeedbackOptions,
  type HintOptions,
  type PuzzleOptions,
} from "./coach.js";
export { course, judge } from "./course.js";
export { Engine, type EngineOptions, type MoveOptions, type Strength } from "./engine.js";
export { FourlineError } from "./errors.js";
export { type FileContents, type GameInFile, type ReadOptions, type Row, readGames, readPositions } from "./files.js";
export { Game, type PositionLike } from "./game.js";
export type { LabelOptions } from "./labels.js";
export type { CallOptions, LoadOptions } from "./options.js";
export { type PgnOptions, writePgn } from "./pgn.js";
export { type CellsOptions, Position } from "./position.js";
export { type Colour, type RealBoard, type RealBoardOptions, readRealBoard } from "./real-board.js";
export { type StoredTraining, Training } from "./training.js";
