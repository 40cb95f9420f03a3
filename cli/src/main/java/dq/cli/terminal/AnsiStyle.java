package dq.cli.terminal;

import dq.Words;
import dq.result.Status;

/** Styles text for a terminal, with or without colour. Control characters in the data are always made harmless. */
public enum AnsiStyle {
    PLAIN,
    COLOUR;

    public String status(Status status, String text) {
        return styled(
                switch (status) {
                    case PASS -> "32";
                    case WARN -> "1;33";
                    case FAIL -> "1;31";
                    case ERROR -> "1;35";
                },
                text);
    }

    public String bold(String text) {
        return styled("1", text);
    }

    public String accent(String text) {
        return styled("36", text);
    }

    public String dim(String text) {
        return styled("2", text);
    }

    private String styled(String codes, String text) {
        return this == PLAIN || text.isEmpty() ? safe(text) : "\033[" + codes + "m" + safe(text) + "\033[0m";
    }

    public static String safe(String text) {
        return Words.safe(text);
    }

    /** Returns the text's width in columns. A wide character takes two, and a combining character takes none. */
    public static int width(String text) {
        return safe(text).codePoints().map(AnsiStyle::width).sum();
    }

    private static int width(int c) {
        if (Character.getType(c) == Character.NON_SPACING_MARK) {
            return 0;
        }
        boolean wide = (c >= 0x2E80 && c <= 0xD7A3) || (c >= 0xFF01 && c <= 0xFF60) || (c >= 0x1F300 && c <= 0x3FFFD);
        return wide ? 2 : 1;
    }

    /** Returns the spaces needed to pad the text to the width. */
    public static String padding(String text, int width) {
        return " ".repeat(Math.max(0, width - width(text)));
    }

    public static String cut(String text, int width) {
        if (width(text) <= width) {
            return text;
        }
        int end = 0;
        for (int used = 1; used + width(text.codePointAt(end)) <= width; end = text.offsetByCodePoints(end, 1)) {
            used += width(text.codePointAt(end));
        }
        return text.substring(0, end) + "…";
    }
}
