package dq.iceberg;

import dq.RunException;
import dq.Spelling;
import dq.UsageException;
import dq.Words;
import dq.spi.RowWriter;
import dq.spi.ScanRequest;
import dq.spi.Split;
import dq.value.StoredColumn;
import dq.value.StoredType;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.data.GenericDeleteFilter;
import org.apache.iceberg.data.IdentityPartitionConverters;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.formats.ReadBuilder;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.iceberg.util.PartitionUtil;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.VariantValue;
import org.jspecify.annotations.Nullable;

/** Reads a table's current snapshot with its current schema, or an earlier one with the schema that it had, leaving out deleted rows. */
final class SnapshotScan {
    private SnapshotScan() {}

    /** Returns one split per data file, after a first split that declares the columns even if there are no files. */
    static List<Split> splits(Table table, @Nullable Long snapshot) throws IOException {
        if (snapshot != null && table.snapshot(snapshot) == null) {
            List<String> ids = new ArrayList<>();
            table.snapshots().forEach(kept -> ids.add(0, Long.toString(kept.snapshotId())));
            throw new RunException(table.name() + " has no snapshot " + snapshot + "; from the latest back, it has "
                    + Spelling.list(ids));
        }
        TableScan scan = snapshot == null ? table.newScan() : table.newScan().useSnapshot(snapshot);
        FileReader reading =
                new FileReader(table.io(), scan.schema(), table.properties().get(TableProperties.DEFAULT_NAME_MAPPING));
        List<Split> splits = new ArrayList<>();
        splits.add((request, rows) -> reading.declare(rows));
        files(scan).forEach(file -> splits.add(new DataFileSplit(reading, file)));
        return splits;
    }

    private record DataFileSplit(FileReader reading, FileScanTask file) implements Split {
        @Override
        public void read(ScanRequest request, RowWriter rows) {
            try {
                reading.copy(file, rows);
            } catch (RunException | UsageException e) {
                throw e;
            } catch (IOException | RuntimeException e) {
                throw new RunException("Cannot read " + request.address() + ": " + Words.reason(e), e);
            }
        }

        @Override
        public long bytes() {
            return file.length();
        }
    }

    /** Lists the files, oldest first. Iceberg's own order varies between runs, which would change row numbers. */
    private static List<FileScanTask> files(TableScan scan) throws IOException {
        List<FileScanTask> files = new ArrayList<>();
        try (CloseableIterable<FileScanTask> planned = scan.planFiles()) {
            planned.forEach(files::add);
        }
        files.sort(Comparator.comparing(
                FileScanTask::file,
                Comparator.comparing(DataFile::dataSequenceNumber, Comparator.nullsFirst(Long::compare))
                        .thenComparing(DataFile::location)));
        return files;
    }

    /** Everything needed to read a data file without access to the catalog. */
    private record FileReader(
            FileIO io, Schema schema, @Nullable String nameMapping) implements Serializable {
        /** Declares the table's columns, and returns those that the job needs. */
        List<Types.NestedField> declare(RowWriter rows) {
            List<Types.NestedField> all = schema.columns();
            return rows
                    .declare(all.stream()
                            .map(field -> new StoredColumn(field.name(), storedType(field.type())))
                            .toList())
                    .stream()
                    .map(all::get)
                    .toList();
        }

        void copy(FileScanTask file, RowWriter rows) throws IOException {
            List<Types.NestedField> columns = declare(rows);
            int width = columns.size();
            @Nullable Object[] values = new Object[width];
            try (CloseableIterable<Record> records =
                    open(file, new Schema(columns.isEmpty() ? schema.columns().subList(0, 1) : columns))) {
                for (Record record : records) {
                    for (int i = 0; i < width; i++) {
                        values[i] = plain(record.getField(columns.get(i).name()));
                    }
                    rows.row(values);
                }
            }
        }

        /** Opens a file. IcebergGenerics would match columns by position in Hive's files, which have no field ids. */
        private CloseableIterable<Record> open(FileScanTask file, Schema projection) {
            GenericDeleteFilter deletes = new GenericDeleteFilter(io, file, schema, projection);
            ReadBuilder<Record, ?> reader =
                    FormatModelRegistry.readBuilder(file.file().format(), Record.class, io.newInputFile(file.file()));
            reader.project(deletes.requiredSchema())
                    .idToConstant(PartitionUtil.constantsMap(file, IdentityPartitionConverters::convertConstant));
            if (nameMapping != null) {
                reader.withNameMapping(NameMappingParser.fromJson(nameMapping));
            }
            return deletes.filter(reader.build());
        }
    }

    private static StoredType storedType(Type type) {
        if (type.isStructType()) {
            return StoredType.struct(type.asStructType().fields().stream()
                    .collect(Collectors.toMap(Types.NestedField::name, field -> storedType(field.type()))));
        } else if (type.isListType()) {
            return new StoredType.ListOf(storedType(type.asListType().elementType()));
        }
        return type.isMapType()
                ? StoredType.map(storedType(type.asMapType().valueType()))
                : StoredType.named(type.toString());
    }

    private static @Nullable Object plain(@Nullable Object value) {
        if (value instanceof Record struct) {
            Map<String, @Nullable Object> members = new LinkedHashMap<>();
            struct.struct().fields().forEach(field -> members.put(field.name(), plain(struct.getField(field.name()))));
            return members;
        }
        if (value instanceof Map<?, ?> entries) {
            Map<@Nullable Object, @Nullable Object> members = new LinkedHashMap<>();
            entries.forEach((key, member) -> members.put(plain(key), plain(member)));
            return members;
        }
        if (value instanceof List<?> elements) {
            return elements.stream().map(SnapshotScan::plain).toList();
        }
        return value instanceof Variant variant ? content(variant.value()) : value;
    }

    private static @Nullable Object content(VariantValue value) {
        return switch (value.type()) {
            case OBJECT -> {
                Map<String, @Nullable Object> members = new LinkedHashMap<>();
                value.asObject()
                        .fieldNames()
                        .forEach(name ->
                                members.put(name, content(value.asObject().get(name))));
                yield members;
            }
            case ARRAY ->
                IntStream.range(0, value.asArray().numElements())
                        .mapToObj(i -> content(value.asArray().get(i)))
                        .toList();
            case DATE -> DateTimeUtil.dateFromDays((Integer) value.asPrimitive().get());
            case TIME -> DateTimeUtil.timeFromMicros(count(value));
            case TIMESTAMPTZ -> DateTimeUtil.timestamptzFromMicros(count(value));
            case TIMESTAMPNTZ -> DateTimeUtil.timestampFromMicros(count(value));
            case TIMESTAMPTZ_NANOS -> DateTimeUtil.timestamptzFromNanos(count(value));
            case TIMESTAMPNTZ_NANOS -> DateTimeUtil.timestampFromNanos(count(value));
            default -> value.asPrimitive().get();
        };
    }

    private static long count(VariantValue time) {
        return (Long) time.asPrimitive().get();
    }
}
