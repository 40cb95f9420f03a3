package dq.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.async.ByteArrayFeeder;
import dq.Json;
import dq.Words;
import dq.io.RecordReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Arrays;
import java.util.List;

/** Splits a JSON array into its elements, or indented JSON into its objects, by counting brackets. */
public final class ElementReader extends RecordReader {
    private static final int LOOK_AHEAD = 1 << 16;

    private static final byte ELEMENT = 0;

    private boolean inArray;
    private long records;

    /** The last token seen in the array: "[", "," or {@code ELEMENT}. */
    private byte last;

    private ElementReader(InputStream in) {
        super(in);
    }

    /** Returns an element reader or a line reader, depending on the stream's start. A broken first line means lines. */
    public static RecordReader orLines(InputStream in) throws IOException {
        byte[] head = head(in);
        int mark = markLength(head, 0, head.length);

        List<String> lines = new String(head, mark, head.length - mark, UTF_8)
                .lines()
                .filter(line -> !line.isBlank())
                .limit(2)
                .toList();
        String first = lines.isEmpty() ? "" : lines.get(0).strip();
        boolean array = first.startsWith("[") && (lines.size() == 1 || isUnfinished(first));
        boolean indented =
                first.equals("{") && lines.size() == 2 && lines.get(1).strip().startsWith("\"");
        int from = array || indented ? mark : 0;
        InputStream whole = new SequenceInputStream(new ByteArrayInputStream(head, from, head.length - from), in);
        return array || indented ? new ElementReader(whole) : ofLines(whole);
    }

    /** Reads the stream's start. If that is clearly JSON lines, it waits for no more, as a live pipe would block. */
    private static byte[] head(InputStream in) throws IOException {
        byte[] head = new byte[LOOK_AHEAD];
        int size = Math.max(0, in.read(head));
        if (!(size > 1 && head[0] == '{' && new String(head, 1, size - 1, UTF_8).matches("(?s) *[^\\s].*"))) {
            size += in.readNBytes(head, size, head.length - size);
        }
        return Arrays.copyOf(head, size);
    }

    /** Returns whether the text is a valid but incomplete beginning of a JSON value. */
    private static boolean isUnfinished(String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        try (JsonParser json = Json.FACTORY.createNonBlockingByteArrayParser()) {
            ((ByteArrayFeeder) json.getNonBlockingInputFeeder()).feedInput(bytes, 0, bytes.length);
            while (json.nextToken() != JsonToken.NOT_AVAILABLE) {
                if (json.getParsingContext().inRoot()) {
                    return false;
                }
            }
            return true;
        } catch (JsonProcessingException e) {
            return text.matches("(?s)\\[\\s*\\{.*");
        }
    }

    @Override
    protected boolean split() throws IOException {
        while (true) {
            start = position;
            if (position == limit && !fill()) {
                if (inArray) {
                    throw unclosed();
                }
                return false;
            }
            byte next = buffer[position];
            if (inArray && ((next == ',' && last != ELEMENT) || (next == ']' && last == ','))) {
                // An element is missing here, so a record may have been lost.
                fault = "not JSON: an array has a comma with no element " + (next == ',' ? "before it" : "after it");
                last = ELEMENT;
                end = start;
                return true;
            }
            if (next == (inArray ? ']' : '[')) {
                inArray = !inArray;
                last = next;
            } else if (next == ',') {
                last = next;
            } else if (!isSpace(next)) {
                fault = inArray && last == ELEMENT ? "not JSON: the comma before this element is missing" : null;
                last = ELEMENT;
                element();
                records++;
                return true;
            }
            position++;
        }
    }

    private void element() throws IOException {
        int depth = 0;
        boolean quoted = false;
        boolean escaped = false;
        while (position < limit || fill()) {
            byte b = buffer[position];
            if (quoted) {
                // A JSON string cannot hold a line break, so a line break ends a string that lacks its closing quote.
                quoted = b != '\n' && (escaped || b != '"');
                escaped = quoted && !escaped && b == '\\';
            } else if (depth == 0 && position > start && (b == ',' || b == ']' || b == '\n')) {
                break;
            } else if (b == '"') {
                quoted = true;
            } else if (b == '{' || b == '[') {
                depth++;
            } else if ((b == '}' || b == ']') && depth > 0 && --depth == 0) {
                position++;
                break;
            }
            position++;
        }
        if (depth > 0) {
            throw unclosed();
        }
        end = position;
    }

    /** Returns an error that fails the whole read, because the number of lost records cannot be known. */
    private IOException unclosed() {
        return new IOException("a JSON bracket is still open at the end, after " + Words.count(records, "whole record")
                + "; the file is cut off, or the next record lacks a bracket");
    }
}
