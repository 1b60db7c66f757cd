package io.exclusiveschedule.drills.history;

import io.exclusiveschedule.drills.history.Event.Kind;
import io.exclusiveschedule.drills.history.History.Outage;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Draws a history as SVG: a lane for each node, a row in it for each job, and a lane for the store. */
@SuppressWarnings("EnumOrdinal") // Jobs are drawn in the order of their declaration.
public final class Timeline {

    private static final int MILLIS_PER_PIXEL = 40;
    private static final int LEFT = 56;
    private static final int TOP = 92;
    private static final int ROW = 9;
    private static final int LANE = 27 + Job.values().length * ROW;
    private static final int STORE_LANE = 36;
    private static final int LEAST_WIDTH = 900;
    private static final List<String> JOB_COLOURS = List.of(
            "#555555", "#0072b2", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#d55e00", "#7b3294", "#999999",
            "#8c6d00", "#004d40", "#b15928", "#6a9f2a", "#000000", "#e7298a", "#1f3a93", "#a6761d");
    private static final String RED = "#c00000";

    private final StringBuilder svg = new StringBuilder();
    private final History history;
    private final List<String> lanes;

    private Timeline(History history) {
        this.history = history;
        lanes = Stream.concat(
                        history.lives().keySet().stream()
                                .map(Timeline::lane)
                                .distinct()
                                .sorted(),
                        Stream.of(Event.STORE))
                .toList();
    }

    /** The picture, with a red line at each of the given times. */
    public static String draw(History history, String title, List<Long> violations) {
        return new Timeline(history).draw(title, violations);
    }

    private String draw(String title, List<Long> violations) {
        long width = Math.max(LEAST_WIDTH, x(history.span().to()) + 20);
        int bottom = TOP + (lanes.size() - 1) * LANE + STORE_LANE;
        add(
                "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %1$d %2$d' width='%1$d' height='%2$d'"
                        + " font-family='sans-serif' font-size='11'>",
                width, bottom + 24);
        box(0, 0, width, bottom + 24, "fill='white'");
        text(8, 18, title, "font-size='14' font-weight='bold'");
        drawLegend();
        for (String lane : lanes) {
            text(8, top(lane) + 20, lane.equals(Event.STORE) ? lane : "node " + lane, "");
        }
        history.lives().forEach((node, life) -> band(node, life, "fill='#eef1f4'"));
        band(Event.STORE, history.span(), "fill='#eef1f4'");
        for (long second = 0; second * 1_000 <= history.span().length(); second += 5) {
            text(x(history.span().from() + second * 1_000), bottom + 16, second + " s", "fill='#555555'");
        }
        for (Outage outage : history.outages()) {
            band(outage.node(), outage.span(), "fill='" + RED + "' fill-opacity='0.2'");
            text(
                    x(outage.span().from()),
                    top(outage.node()) + 10,
                    outage.fault().label(),
                    "fill='" + RED + "'");
        }
        history.runs().forEach(this::drawRun);
        history.events(Kind.FENCED_OUT).forEach(event -> mark(event.time(), event.node(), Job.LEDGER, "◆"));
        violations.forEach(time -> box(x(time), TOP, 2, bottom - TOP, "fill='" + RED + "'"));
        return svg.append("</svg>\n").toString();
    }

    private void drawLegend() {
        for (Job job : Job.values()) {
            int left = 8 + job.ordinal() % 9 * 84;
            int top = 33 + job.ordinal() / 9 * 16;
            box(left, top, 14, ROW - 2, "fill='" + JOB_COLOURS.get(job.ordinal()) + "'");
            text(left + 18, top + 7, job.name().toLowerCase(Locale.ROOT), "");
        }
        text(8, 74, "× interrupted or killed", "");
        text(153, 74, "◆ commit refused by the fence", "");
        text(343, 74, "2, 3, …: attempt of a rerun or retry", "");
    }

    private void drawRun(Run run) {
        int y = row(run.node(), run.job());
        String colour = JOB_COLOURS.get(run.job().ordinal());
        box(x(run.start()), y, x(run.stop()) - x(run.start()), ROW - 2, "fill='" + colour + "'");
        if (!run.finished() && !run.threw() && run.stop() < history.span().to()) {
            mark(run.stop(), run.node(), run.job(), "×");
        }
        if (run.attempt() > 1) {
            text(x(run.start()) - 8, y + ROW - 1, String.valueOf(run.attempt()), "font-weight='bold'");
        }
    }

    private void mark(long time, String node, Job job, String symbol) {
        text(x(time), row(node, job) + ROW - 2, symbol, "text-anchor='middle' font-weight='bold'");
    }

    private void band(String node, Span span, String style) {
        int height = node.equals(Event.STORE) ? STORE_LANE : LANE - 8;
        box(x(span.from()), top(node), x(span.to()) - x(span.from()), height, style);
    }

    private void box(long x, int y, long width, int height, String style) {
        add("<rect x='%d' y='%d' width='%d' height='%d' %s/>", x, y, Math.max(2, width), height, style);
    }

    private void text(long x, int y, String words, String style) {
        String escaped = words.replace("&", "&amp;").replace("<", "&lt;");
        add("<text x='%d' y='%d' %s>%s</text>", x, y, style, escaped);
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void add(String element, Object... values) {
        svg.append(String.format(Locale.ROOT, element, values)).append('\n');
    }

    private long x(long time) {
        return LEFT + (time - history.span().from()) / MILLIS_PER_PIXEL;
    }

    private int row(String node, Job job) {
        return top(node) + 15 + job.ordinal() * ROW;
    }

    private int top(String node) {
        return TOP + lanes.indexOf(lane(node)) * LANE;
    }

    private static String lane(String node) {
        return node.replaceAll("\\d", "");
    }
}
