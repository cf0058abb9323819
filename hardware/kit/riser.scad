// The riser under the shoe's lip. Millimetres. Cards slide face down along +x; z = 0 is the surface they slide on.
// The camera lies on its side under the deck and looks up through the window by way of a 45-degree mirror.
//
//   openscad -D 'part="body"' -o body.stl riser.scad
//
// Every printed part comes out lying as it should be printed, and needs no support. Use matt black.

part = "assembled"; // [assembled, body, deck, bracket, ramp, rest, clashes]

/* [Cards and shoe] */
card_length = 88.9;
// Room at each side of a card, between the guides.
card_play = 1.5;
shoe_width = 116;
// How much of the shoe's nose stands on the deck.
seat = 45;

/* [Optics] */
// Along the card's travel, and across it.
window = [40, 30];
// From the lens's pupil to the card, by way of the mirror.
throw = 60;
// How far below the card the camera's axis lies.
axis_depth = 20;
// Width, length up the slope, thickness. A first-surface mirror: an ordinary one shows every index twice.
mirror_glass = [50, 35, 2];
pane = [50, 50, 1];
mark = [4, 12];
// Length and width of each of the two LED strips.
strip = [40, 8];
// Each strip's distance from the window's centre, and its depth.
strip_at = [32, 17];
// Towards the camera, out of the mirror's shadow.
strip_shift = 6;

/* [Camera Module 3 Wide] */
// Across, and up; the lens lies between the lower two holes.
camera_holes = [21, 12.5];
// From the lens's axis down to the board's ribbon edge, and up to its other edge.
camera_edges = [9.5, 14.4];
// From the board's face to the lens's pupil.
pupil_height = 6.5;
// Half the view's width over its distance in the 120 fps mode: 2/3 of a 102-degree view.
view_slope = 0.823;

/* [Reflective sensor module] */
sensor_head = [5.8, 10.2];
// From the board to the top of the head.
sensor_height = 10;
// From the head's centre to the board's screw hole.
sensor_reach = 21;

/* [Printing] */
wall = 2.4;
deck = 3;
// Clearance round everything that slides or drops into place.
fit = 0.25;
ramp_length = 95;

/* [Hidden] */
$fn = 16;
e = 0.01;
lane = card_length / 2 + card_play;
half = max(shoe_width / 2, lane + 12);
centre = [(pane.x + 4) / 2, -lane + 2 + window.y / 2];
front = centre.x + strip_at.x + 14;
leg = throw - axis_depth;               // pupil to mirror
pupil_y = centre.y + leg;
hood = 10;                              // pupil to the bracket's aperture
bracket = [36, 2];                      // width, thickness
bracket_y = pupil_y - hood;
sensor_at = [centre.x, lane - 9];
mark_x = window.x / 2 + 4 + mark.x / 2; // clear of the margin that calibration leaves round the window

// Slopes of the outermost rays: along the travel, across it, and to the mark's far edge.
slope_x = window.x / 2 / throw;
slope_y = window.y / 2 / throw;
slope_mark = (mark_x + mark.x / 2) / (throw - deck);
// Where those rays meet the mirror, up its slope from the axis.
mirror_high = sqrt(2) * leg * slope_y / (1 - slope_y);
mirror_low = -sqrt(2) * leg * slope_y / (1 + slope_y);
mirror_foot = (mirror_high + mirror_low - mirror_glass.y) / 2;
mirror_width = 2 * max(slope_x * leg / (1 - slope_y), slope_mark * leg / (1 - mark.y / 2 / (throw - deck)));
// Deep enough for the mirror, and for the ribbon to bend under the camera.
depth = ceil(axis_depth + max((mirror_glass.z - mirror_foot) / sqrt(2) + 1, camera_edges[0] + 4));
height = depth + wall;
// A lamp nearer to the axis than this is seen reflected in the pane and in glossy cards.
glare = slope_x * (throw + strip_at.y);
screws = [for (x = [-seat + 6, front - 6], y = [-half + 6, half - 6]) [x, y]];

assert(throw >= 55, "The lens cannot focus nearer than about 50 mm: raise throw.");
assert(slope_mark < view_slope && slope_y < view_slope * 9 / 16, "The window does not fit the view: raise throw.");
assert(mirror_glass.x >= mirror_width && mirror_glass.y >= mirror_high - mirror_low,
       str("The mirror must be at least ", ceil(mirror_width), " x ", ceil(mirror_high - mirror_low), " mm."));
assert(axis_depth - (mirror_foot + mirror_glass.y) / sqrt(2) > deck, "The mirror meets the deck: raise axis_depth.");
assert(axis_depth - camera_edges[1] > deck, "The camera meets the deck: raise axis_depth.");
assert(strip_at.x - strip.y / 2 > glare, "The lights would glare in the window: move strip_at outwards.");
assert(pane.x >= window.x + 4 && pane.y >= window.y + 4, "The pane needs 2 mm of ledge round the window.");

function tenths(x) = round(x * 10) / 10;
echo(height = height, pixels_per_mm = tenths(768 / (2 * view_slope * throw)), dioptres = tenths(1000 / throw),
     least_mirror = [tenths(mirror_width), tenths(mirror_high - mirror_low)], glare_within = tenths(glare));

module box(from, to) translate(from) cube(to - from);
module plate(size, z) translate([0, 0, z]) linear_extrude(e) square(size, center = true);
module at_window() translate(centre) children();
// The mirror's own frame: its face is z = 0, and -y runs up the slope.
module at_mirror() at_window() translate([0, 0, -axis_depth]) rotate([-45, 0, 0]) children();
// The camera's own frame: the pupil is the origin, and it looks along -y.
module at_pupil() translate([centre.x, pupil_y, -axis_depth]) children();
// Each strip's own frame: +z points at the window's centre.
module at_strips() at_window() for (side = [-1, 1])
    translate([side * strip_at.x, strip_shift, -strip_at.y]) rotate([0, -side * atan(strip_at.x / strip_at.y), 0]) children();
module at_camera_holes() for (x = [-1, 1] * camera_holes.x / 2, z = [0, camera_holes.y])
    translate([x, 0, z]) rotate([-90, 0, 0]) children();
// A solid from the children straight down to the floor.
module pedestal() hull() {
    children();
    translate([0, 0, -depth - e]) linear_extrude(e) projection() children();
}
module dovetails(grow) for (y = [-1, 1] * half / 2) translate([front, y, -height - grow])
    linear_extrude(height / 2 + 2 * grow) offset(delta = grow) polygon([[-e, -4], [6, -7], [6, 7], [-e, 4]]);

module mirror_seat() {
    top = mirror_foot + mirror_glass.y;
    w = mirror_glass.x / 2;
    pedestal() at_mirror() box([-w, -top, -mirror_glass.z - 1], [w, -mirror_foot + 2, -mirror_glass.z]);
    // The mirror's lower edge stands against this lip.
    pedestal() at_mirror() box([-w, -mirror_foot + fit, -mirror_glass.z], [w, -mirror_foot + 2, -mirror_glass.z / 2]);
}

module bracket_grooves() for (side = [-1, 1]) translate([centre.x, bracket_y, 0]) scale([side, 1, 1]) difference() {
    box([bracket.x / 2 - 2, -bracket.y - 2, -depth - e], [bracket.x / 2 + 3, 2, -deck - fit]);
    box([0, -bracket.y - fit, -depth], [bracket.x / 2 + fit, fit, 0]);
}

module body() difference() {
    union() {
        difference() {
            box([-seat, -half, -height], [front, half, -deck]);
            box([-seat + wall, -half + wall, -depth], [front - wall, half - wall, 0]);
        }
        for (screw = screws) translate(screw) box([-5, -5, -height], [5, 5, -deck]);
        mirror_seat();
        bracket_grooves();
        for (side = [0, 1]) pedestal() intersection() {
            at_strips() box([-strip.y / 2 - 1, -strip.x / 2, -1], [strip.y / 2 + 1, strip.x / 2, 0]);
            at_window() box([(side - 1) * 99, -99, -99], [side * 99, 99, 0]);
        }
        translate([sensor_at.x - sensor_reach, sensor_at.y, -height])
            cylinder(d = 6.5, h = height - sensor_height - 3.1);
        dovetails(0);
    }
    for (screw = screws) translate([screw.x, screw.y, -16]) cylinder(d = 2.6, h = 16);
    translate([sensor_at.x - sensor_reach, sensor_at.y, -sensor_height - 12]) cylinder(d = 2.6, h = 12);
    // The ribbon's slot, and a notch that takes the wires with their plugs on.
    box([centre.x - 9, half - 5, -depth], [centre.x + 9, half + 1, -depth + 2]);
    box([-20, half - 5, -deck - 6], [-12, half + 1, 0]);
    // For screwing the riser to the table.
    for (y = [-1, 1] * half / 2) translate([-seat / 2 - 6, y, -height - e]) cylinder(d = 4.2, h = wall + 1);
}

module deck() difference() {
    union() {
        box([-seat, -half, -deck], [front, half, 0]);
        // The guides funnel the card, and their ends stop the shoe's nose.
        for (side = [-1, 1]) scale([1, side, 1]) linear_extrude(3)
            polygon([[0, lane + 3], [8, lane], [front - 12, lane], [front - 12, half], [0, half]]);
    }
    at_window() {
        // Flared below, so that the edge throws no shadow.
        hull() { plate(window, -pane.z); plate(window + [2 * (deck - pane.z), 0], -deck - e); }
        translate([mark_x, 0, -deck]) cube([mark.x, mark.y, 0.6], center = true);
    }
    box([centre.x - pane.x / 2 - fit, -lane - fit, -pane.z], [centre.x + pane.x / 2 + fit, pane.y - lane + fit, e]);
    translate(sensor_at) {
        cube([sensor_head.x + 2 * fit, sensor_head.y + 2 * fit, 3 * deck], center = true);
        // A slope on the far side, where a card's edge would catch.
        hull() { plate(sensor_head, -1); translate([2, 0, 0]) plate(sensor_head + [4, 0], 0); }
    }
    for (screw = screws) translate([screw.x, screw.y, -deck - e]) {
        cylinder(d = 3.3, h = deck + 1);
        translate([0, 0, deck - 1.8]) cylinder(d1 = 3.3, d2 = 6.6, h = 1.8 + 2 * e);
    }
}

// Holds the camera by its four holes, and hides all but the window and the mark from it.
module bracket() at_pupil() difference() {
    union() {
        box([-bracket.x / 2, -hood - bracket.y, axis_depth - depth], [bracket.x / 2, -hood, axis_depth - deck - fit]);
        translate([0, -hood - e, 0]) at_camera_holes() cylinder(d = 4.6, h = hood + pupil_height + e);
    }
    translate([0, pupil_height - 7, 0]) at_camera_holes() cylinder(d = 1.7, h = 8);
    reach = hood + bracket.y;
    // A millimetre over, for the width of the pupil.
    box([-slope_x * reach - 1, -reach - 1, -slope_y * reach - 1], [slope_mark * reach + 1, 0, slope_y * reach + 1]);
}

module ramp() difference() {
    // It starts a little below the deck, so that no edge faces the card.
    translate([front + fit, half, -height]) rotate([90, 0, 0]) linear_extrude(2 * half)
        polygon([[0, 0], [ramp_length, 0], [ramp_length, 0.4], [3, height - 0.4], [0, height - 0.4]]);
    dovetails(fit);
}

// Carries the shoe's tail at the deck's height.
module rest() translate([-seat - 110, 0, 0]) difference() {
    box([-15, -half - 3, -height], [15, half + 3, 6]);
    box([-16, -half - fit, 0], [16, half + fit, 7]);
}

module bought_mirror() at_mirror()
    box([-mirror_glass.x / 2, -mirror_foot - mirror_glass.y, -mirror_glass.z + e], [mirror_glass.x / 2, -mirror_foot, 0]);
module bought_pane() box([centre.x - pane.x / 2, -lane, -pane.z + e], [centre.x + pane.x / 2, pane.y - lane, 0]);
module bought_strips() at_strips() box([-strip.y / 2, -strip.x / 2, e], [strip.y / 2, strip.x / 2, 1.5]);
module bought_camera() at_pupil() {
    color("green") box([-12.5, pupil_height + e, -camera_edges[0]], [12.5, pupil_height + 1.1, camera_edges[1]]);
    color("ivory") box([-10, pupil_height + 1.1, -camera_edges[0]], [10, pupil_height + 3.8, -3.5]);
    color("black") box([-5.4, 2, -5.4], [5.4, pupil_height, 5.4]);
    color("black") translate([0, 2, 0]) rotate([90, 0, 0]) cylinder(d = 7, h = 3.8);
}
module bought_sensor() translate([sensor_at.x, sensor_at.y, -1.5]) {
    color("black") translate([0, 0, -sensor_height / 2]) cube([sensor_head.x, sensor_head.y, sensor_height], center = true);
    color("royalblue") box([-sensor_reach - 7, -7, -sensor_height - 1.6 + e], [4, 7, -sensor_height]);
}

// The rays from a rectangle at the window, `z` below the card, by way of the mirror to the pupil.
module rays(x, size, z) {
    corners = [for (i = [-1, 1], j = [-1, 1]) [x + i * size.x / 2, j * size.y / 2]];
    // A ray of slope s meets the mirror this far from the pupil.
    hits = [for (c = corners) let (s = c / (throw - z), run = leg / (1 + s.y))
        [s.x * run, s.y * run, -axis_depth - s.y * run + 0.1]];
    at_window() {
        hull() for (p = concat(hits, [for (c = corners) [c.x, c.y, -z - 0.1]])) translate(p) cube(e);
        hull() for (p = concat(hits, [[0, leg - 2, -axis_depth]])) translate(p) cube(e);
    }
}
module sight() {
    rays(0, window - [0.2, 0.2], 0);
    rays(mark_x, mark, deck);
}

module fittings() {
    color("lightcyan") bought_mirror();
    color("yellow") bought_strips();
    bought_sensor();
    bought_camera();
    color("darkorange") render() bracket();
}

// Empty when nothing is in anything else's way, the camera's sight included.
module clashes() {
    intersection() { body(); union() { translate([0, 0, e]) { deck(); bracket(); } ramp(); } }
    intersection() {
        union() { body(); deck(); bracket(); }
        union() { bought_mirror(); bought_pane(); bought_strips(); bought_camera(); bought_sensor(); sight(); }
    }
    intersection() { sight(); union() { bought_strips(); bought_sensor(); } }
}

if (part == "assembled") { body(); deck(); ramp(); rest(); fittings(); }
else if (part == "clashes") clashes();
else if (part == "body") translate([0, 0, height]) body();
else if (part == "deck") translate([0, 0, deck]) deck();
else if (part == "bracket") rotate([90, 0, 0]) translate([0, bracket.y - bracket_y, 0]) bracket();
else if (part == "ramp") translate([0, 0, height]) ramp();
else if (part == "rest") translate([0, 0, height]) rest();
else assert(part == "none", "part must be assembled, body, deck, bracket, ramp, rest or clashes.");
