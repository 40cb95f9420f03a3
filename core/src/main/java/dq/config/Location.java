package dq.config;

import java.io.Serializable;

/** A line of a rule file, or a flag (line 0). */
public record Location(String file, int line) implements Serializable {
    /** The message, prefixed as compilers do. */
    public String says(String message) {
        return (line == 0 ? file : file + ":" + line) + ": " + message;
    }
}
