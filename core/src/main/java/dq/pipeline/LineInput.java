package dq.pipeline;

import dq.RunException;
import dq.Tasks;
import dq.UsageException;
import dq.format.json.ElementReader;
import dq.io.Address;
import dq.io.Compression;
import dq.io.CountedStream;
import dq.io.RecordReader;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Reads a file or pipe on its own thread, so that an idle pipe delays neither a flush nor a stop. */
public final class LineInput implements RecordInput {
    /** The batches that have been read and are waiting to be polled. */
    private final BlockingQueue<List<PipelineRecord>> ready = new ArrayBlockingQueue<>(4);

    private final Future<Boolean> reading;
    private List<PipelineRecord> gathered = new ArrayList<>();

    /** Opens the address at once, so that a missing file is reported before any output is touched. */
    public LineInput(Address address, InputStream stdin, Framing framing) {
        String action = "read " + (address instanceof Address.File ? address : "standard input");
        try {
            InputStream in = open(address, stdin);
            reading = Tasks.start("read", () -> {
                try (in) {
                    read(in, framing);
                    return true;
                } catch (IOException e) {
                    throw RunException.of(action, e);
                } finally {
                    handOver();
                }
            });
        } catch (IOException e) {
            throw RunException.of(action, e);
        }
    }

    /** Opens standard input or a local file, and decompresses the file if its extension calls for that. */
    private static InputStream open(Address address, InputStream stdin) throws IOException {
        if (address instanceof Address.StandardStream) {
            return new CountedStream(stdin);
        }
        if (!(address instanceof Address.File file)) {
            throw new UsageException(
                    address + " can be measured, but not transformed; --from is a local file, a topic or -");
        }
        if (Files.isDirectory(file.path())) {
            throw new IOException("it is a folder; name a file in it");
        }
        return Compression.of(file.toString()).unpack(new CountedStream(Files.newInputStream(file.path())));
    }

    private void read(InputStream source, Framing framing) throws IOException {
        InputStream in = new FilterInputStream(source) {
            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                // The read may block for a long time, so pass on the complete records first.
                handOver();
                return source.read(into, offset, length);
            }
        };
        RecordReader records = framing == Framing.JSON ? ElementReader.orLines(in) : RecordReader.ofLines(in);
        while (records.next()) {
            // An extra comma in a JSON array yields an empty record, which is skipped.
            if (records.end() > records.start()) {
                gathered.add(PipelineRecord.of(records));
            }
        }
    }

    private void handOver() {
        if (!gathered.isEmpty()) {
            try {
                ready.put(gathered);
                gathered = new ArrayList<>();
            } catch (InterruptedException e) {
                throw Tasks.interrupted(e);
            }
        }
    }

    @Override
    public Batch poll() {
        try {
            return new Batch(Objects.requireNonNullElse(ready.poll(20, TimeUnit.MILLISECONDS), List.of()), null);
        } catch (InterruptedException e) {
            throw Tasks.interrupted(e);
        }
    }

    @Override
    public boolean ended() {
        return reading.isDone() && ready.isEmpty() && Tasks.await(reading);
    }

    @Override
    public void close() {
        reading.cancel(true);
    }
}
