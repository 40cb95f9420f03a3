package dq.load;

import dq.RunException;
import dq.Words;
import dq.engine.Table;
import dq.result.Position;
import dq.result.Positions;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** Packs a file's number and a record's number into a row id, and turns ids into positions. Not thread-safe. */
final class FileIds implements Positions {
    private static final int ROW_BITS = Table.ROW_BITS;

    private record File(String address, String label) implements Serializable {}

    private final List<File> files = new ArrayList<>();

    void begin(String address, String label) {
        if (files.size() >> (Long.SIZE - 1 - ROW_BITS) != 0) {
            throw new RunException("A source can have " + Words.number(files.size()) + " files at most");
        }
        files.add(new File(address, label));
    }

    boolean isEmpty() {
        return files.isEmpty();
    }

    /** Returns the id of the current file's first record. */
    long first() {
        return ((long) Math.max(0, files.size() - 1) << ROW_BITS) + 1;
    }

    /** Returns the current file's path under the source's folder or glob, or "" if the source is a single file. */
    String label() {
        return files.isEmpty() ? "" : files.get(files.size() - 1).label();
    }

    @Override
    public Position of(long id) {
        File file = files.get((int) (id >> ROW_BITS));
        return new Position.InFile(file.address(), file.label(), id & ((1L << ROW_BITS) - 1));
    }
}
