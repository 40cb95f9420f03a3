package dq.pipeline;

import dq.RunException;
import dq.ScratchFolder;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Holds batches of records until it is known where they go. Those past the first 64 MB wait in a temporary file. */
public final class HeldRecords implements AutoCloseable {
    private static final long MAX_IN_MEMORY = 64 << 20;

    private record Spilled(int count, @Nullable SourcePosition position) {}

    private final Path file;
    private final List<RecordInput.Batch> inMemory = new ArrayList<>();
    private final List<Spilled> spilled = new ArrayList<>();
    private @Nullable DataOutputStream out;
    private long bytes;

    public HeldRecords(ScratchFolder scratch) {
        file = scratch.newPath("held");
    }

    public void add(RecordInput.Batch batch) {
        bytes += batch.size();
        if (bytes <= MAX_IN_MEMORY) {
            inMemory.add(batch);
            return;
        }
        try {
            out = out == null
                    ? new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file), 1 << 16))
                    : out;
            for (PipelineRecord record : batch.messages()) {
                record.writeTo(out);
            }
        } catch (IOException e) {
            throw RunException.of("write " + file, e);
        }
        spilled.add(new Spilled(batch.messages().size(), batch.sourcePosition()));
    }

    /** Returns whether a caller that can stop adding should do so now, before the file is needed. */
    public boolean isFull() {
        return bytes > MAX_IN_MEMORY / 2;
    }

    /** Gives the batches back in their order. None may be added afterwards. */
    public void forEach(Consumer<RecordInput.Batch> batches) {
        inMemory.forEach(batches);
        if (out == null) {
            return;
        }
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file), 1 << 16))) {
            out.flush();
            for (Spilled batch : spilled) {
                List<PipelineRecord> records = new ArrayList<>();
                while (records.size() < batch.count()) {
                    records.add(PipelineRecord.readFrom(in));
                }
                batches.accept(new RecordInput.Batch(records, batch.position()));
            }
        } catch (IOException e) {
            throw RunException.of("read " + file, e);
        }
    }

    @Override
    public void close() {
        if (out != null) {
            try {
                out.close();
                Files.delete(file);
            } catch (IOException e) {
                throw RunException.of("remove " + file, e);
            }
        }
    }
}
