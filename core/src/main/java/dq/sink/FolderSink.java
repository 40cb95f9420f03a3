package dq.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.RunException;
import dq.config.ConfigValue;
import dq.config.Key;
import dq.config.Section;
import dq.io.Address;
import dq.io.FolderStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Stores each result in its own folder. {@code result.json} is written last, so it marks a complete folder. */
final class FolderSink implements Sink {
    /** What is stored. {@code BAD_RECORDS} uses {@code <epoch ms>/}, and the others {@code <job>/<epoch ms>/}. */
    enum Layout {
        ALL,
        RESULTS,
        BAD_RECORDS
    }

    static final class Factory implements SinkFactory {
        @Override
        public String name() {
            return "folder";
        }

        @Override
        public List<Key> keys() {
            return List.of(SinkConfig.BAD_RECORDS);
        }

        @Override
        public boolean accepts(Address address) {
            return address.isPath();
        }

        @Override
        public SinkConfig configure(Address address, Section keys, Path base) {
            boolean badRecords =
                    keys.get("bad-records").flatMap(ConfigValue::flag).orElse(true);
            return new SinkConfig(
                    badRecords,
                    kafka -> new FolderSink(address, badRecords ? Layout.ALL : Layout.RESULTS, Map.of()),
                    address);
        }
    }

    private static final String RESULT = "result.json";

    private final Address address;
    private final Layout layout;
    private final Map<String, List<String>> parts;
    private @Nullable FolderStore store;

    FolderSink(Address address, Layout layout, Map<String, List<String>> parts) {
        this.parts = parts;
        this.address = address;
        this.layout = layout;
    }

    @Override
    public void send(ResultEnvelope envelope) {
        if (store == null) {
            store = FolderStore.open(address);
        }
        String folder = (layout == Layout.BAD_RECORDS ? "" : FileNames.of(envelope.job()) + "/") + envelope.epoch();
        Map<String, Path> files = layout == Layout.RESULTS ? Map.of() : envelope.badRecords();
        List<String> held = held(store, folder);
        if (held.contains(RESULT) && layout != Layout.BAD_RECORDS) {
            // An earlier run's result must not appear next to this run's bad records.
            store.delete(folder + "/" + RESULT);
        }
        for (String earlier : held) {
            if (earlier.endsWith(BadRecordFiles.SUFFIX) && !files.containsKey(earlier)) {
                store.delete(folder + "/" + earlier);
            }
        }
        for (Map.Entry<String, Path> file : files.entrySet()) {
            store.write(folder + "/" + file.getKey(), out -> Files.copy(file.getValue(), out));
        }
        for (Map.Entry<String, List<String>> file : parts.entrySet()) {
            store.join(file.getValue(), folder + "/" + file.getKey());
        }
        if (layout != Layout.BAD_RECORDS) {
            store.write(folder + "/" + RESULT, out -> out.write((envelope.json() + "\n").getBytes(UTF_8)));
        }
    }

    /** Lists the folder. A failure is reported as a failure to write, which is what it means to the user. */
    private static List<String> held(FolderStore store, String folder) {
        try {
            return store.list(folder);
        } catch (RunException e) {
            throw new RunException(String.valueOf(e.getMessage()).replaceFirst("^Cannot read ", "Cannot write in "), e);
        }
    }

    @Override
    public void close() {
        if (store != null) {
            store.close();
        }
    }
}
