import { createBoard } from "./board.js";
import { $ } from "./dom.js";
import { connect } from "./live.js";

connect("/api/live", createBoard($("#scoreboard")));
