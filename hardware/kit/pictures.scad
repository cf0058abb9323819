// The build guide's two views of the riser. draw.sh renders them.
include <riser.scad>
part = "none";
view = "exploded"; // [exploded, section]

$vpr = view == "exploded" ? [60, 0, 152] : [90, 0, 90];
$vpt = view == "exploded" ? [42, 0, 16] : [0, 0, -15];
$vpd = view == "exploded" ? 680 : 150;

// Words at a place in the model, moved by `shift` across the picture, with a line back to the place.
module label(words, at, shift) color("black") translate(at) rotate($vpr) translate([0, 0, $vpd / 5]) {
    size = $vpd / (view == "exploded" ? 150 : 80);
    linear_extrude(e) {
        translate(shift + [0, shift.y > 0 ? size * 0.6 : -size * 1.5])
            text(words, size = size, halign = "center", font = "Liberation Sans");
        hull() for (p = [[0, 0], shift]) translate(p) circle(d = size / 14);
    }
}

module exploded() {
    lift = 78;
    color("silver") render() difference() {
        body();
        // The two near walls are cut away.
        box([-seat + 12, half - wall - e, -depth + 3], [front - 12, half + 1, 0]);
        box([front - wall - e, -half + 12, -depth + 3], [front + 7, half - 12, 0]);
    }
    fittings();
    color("silver") translate([0, 0, lift]) render() deck();
    color("silver") translate([45, 0, 0]) render() ramp();
    color("silver") translate([62, 0, 0]) render() rest();
    label("Pane", [centre.x, -30, lift + 12], [-20, 20]);
    label("Deck: the shoe's nose stands here", [-25, 0, lift], [30, 34]);
    label("The lit mark is under here", [centre.x + mark_x, centre.y, lift], [-50, -14]);
    label("Guide", [55, -52, lift + 3], [-20, 6]);
    label("Mirror", [centre.x + 21, -38, -11], [-38, 26]);
    label("Light, one of two", [centre.x + strip_at.x + 2, -22, -strip_at.y + 3], [-52, 22]);
    label("Camera on its bracket", [centre.x + 5, pupil_y + 8, -20], [-14, -56]);
    label("Card sensor", [12, sensor_at.y + 3, -12], [26, -48]);
    label("Ramp", [165, 40, -20], [16, -34]);
    label("Rest for the shoe's tail", [-93, 52, -24], [-6, -24]);
    color("red", 0.25) sight();
    color("deepskyblue", 0.4) translate([0, 0, lift + 12]) bought_pane();
}

// Cut across the cards' way through the window's centre, and seen from the ramp.
module section() {
    module cut(shade, layer = 0) color(shade) translate([layer, 0, 0]) rotate([90, 0, 90]) linear_extrude(e)
        projection(cut = true) rotate([0, -90, 0]) rotate([-90, 0, 0]) translate([-centre.x, 0, 0]) children();
    module note(words, y, z, to) label(words, [0, to.x, to.y], [y, z] - to);
    cut("silver") { body(); deck(); }
    cut("darkorange") bracket();
    cut("steelblue") bought_mirror();
    cut("deepskyblue") bought_pane();
    cut("green") bought_camera();
    cut("royalblue") bought_sensor();
    cut("lightpink", -1) sight();
    cut("crimson") box([0, -card_length / 2, 0.3], [63, card_length / 2, 0.7]);
    note("Window, under the index", centre.y - 6, 8, [centre.y - 6, -1]);
    note("Card, face down", 14, 8, [14, 0.7]);
    note("Card sensor", sensor_at.y + 2, 8, [sensor_at.y, -4]);
    note("Mirror", centre.y - 5, -height - 3, [centre.y, -axis_depth - 1]);
    note("Bracket", bracket_y - 6, -height - 3, [bracket_y - 1, -29]);
    note("Camera", pupil_y + 5, -height - 3, [pupil_y + 4, -axis_depth - 4]);
    note("Slot for the ribbon", half - 10, -height - 3, [half - 1, -depth + 1]);
}

if (view == "exploded") exploded(); else section();
