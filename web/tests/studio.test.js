// The studio, used as a person uses it. The parts share one browser.

import "./playing.js";
import "./editing.js";
import "./painting.js";
import "./screenshots.js";
import "./following.js";
import "./keeping.js";
import "./tabs.js";
import "./hosting.js";
