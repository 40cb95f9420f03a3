package dq.config;

import java.io.Serializable;

/** Where a setting was written: a line of a rule file, or a command-line flag, whose line is 0. */
public record Location(String file, int line) implements Serializable {
    /** Returns the message with a {@code file:line:} prefix, as compilers print it. */
    public String says(String message) {
        return (line == 0 ? file : file + ":" + line) + ": " + message;
    }
}
