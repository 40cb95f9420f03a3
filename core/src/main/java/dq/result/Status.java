package dq.result;

import java.util.Locale;

/** The outcome of a check. The constants are ordered from best to worst. */
public enum Status {
    PASS,
    WARN,
    FAIL,
    ERROR;

    public Status worse(Status other) {
        return compareTo(other) >= 0 ? this : other;
    }

    /** Returns the lower-case name that results use. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
