package io.exclusiveschedule.benchmarks;

import java.util.Locale;

/** How numbers are written, in any locale. */
final class Figures {

    private Figures() {}

    static String count(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }

    static String ratio(double value) {
        return String.format(Locale.ROOT, value < 10 ? "%.2fx" : "%.0fx", value);
    }

    /** The mean to three digits or more, with its error in the same unit. */
    static String time(Timing timing) {
        boolean millis = timing.workload() == Workload.RENEWAL;
        double scale = millis ? 1_000 : 1;
        double mean = timing.micros() / scale;
        String number = mean < 10 ? "%,.2f" : mean < 100 ? "%,.1f" : "%,.0f";
        return String.format(
                Locale.ROOT, number + "±" + number + (millis ? " ms" : " µs"), mean, timing.error() / scale);
    }

    // With leases missing, the heap was divided by the wrong number.
    static String heap(Hold hold, long bytes) {
        return hold.lost() > 0 ? "" : count(bytes) + " B";
    }

    static String bytes(double value) {
        if (Double.isNaN(value)) {
            return "";
        }
        return value < 1e6
                ? String.format(Locale.ROOT, "%,.1f KB", value / 1e3)
                : String.format(Locale.ROOT, "%,.1f MB", value / 1e6);
    }
}
