package dq.spark.read;

import dq.spark.SparkEngine;
import dq.spark.Udfs;
import java.time.ZoneOffset;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.storage.StorageLevel;
import org.apache.spark.unsafe.types.UTF8String;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** Reads a source's splits on the executors, and keeps the output in their memory or on their disks. */
public final class SparkSplitReader implements DistributedEngine.Stage {
    private enum Internal implements EncodedRowBatch.Values {
        VALUES;

        @Override
        public Object text(byte[] bytes, int start, int length) {
            return UTF8String.fromBytes(bytes, start, length);
        }

        @Override
        public Object list(@Nullable Object[] items) {
            return new GenericArrayData(items);
        }
    }

    private final SparkEngine engine;
    private final JavaRDD<SplitMessage> splitMessages;

    public SparkSplitReader(SparkEngine engine, JavaRDD<SplitTask> splitTasks, long memory) {
        this.engine = engine;
        splitMessages =
                splitTasks.flatMap(splitTask -> read(splitTask, memory)).persist(StorageLevel.MEMORY_AND_DISK());
    }

    private static Iterator<SplitMessage> read(SplitTask splitTask, long memory) {
        // Use UTC as the driver does: database drivers convert times without a zone using the default zone.
        TimeZone.setDefault(TimeZone.getTimeZone(ZoneOffset.UTC));
        SplitOutput splitOutput = splitTask.read(memory);
        TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> splitOutput.close());
        return splitOutput;
    }

    private <T extends SplitMessage> JavaRDD<T> only(Class<T> kind) {
        return splitMessages.filter(kind::isInstance).map(kind::cast);
    }

    @Override
    public List<SplitMessage.Summary> summaries() {
        return engine.call(() -> only(SplitMessage.Summary.class).collect());
    }

    @Override
    public String rejects(List<Long> shifts) {
        JavaRDD<InternalRow> rows = only(SplitMessage.Malformed.class)
                .map(reject -> new GenericInternalRow(new Object[] {
                    reject.record().id() + shifts.get(reject.slice()),
                    UTF8String.fromString(reject.record().text()),
                    UTF8String.fromString(reject.record().cause())
                }));
        return engine.table(rows, StructType.fromDDL("id BIGINT, text STRING, cause STRING"), rows);
    }

    @Override
    public String table(Map<String, EncodedRowBatch.Kind> columns, List<EncodedRowBatch.Placement> placements) {
        StructType schema = new StructType();
        for (Map.Entry<String, EncodedRowBatch.Kind> column : columns.entrySet()) {
            schema = schema.add(
                    column.getKey(),
                    switch (column.getValue()) {
                        case BIGINT -> DataTypes.LongType;
                        case TEXT -> DataTypes.StringType;
                        case LIST -> Udfs.TEXTS;
                    });
        }
        return engine.table(
                splitMessages
                        .flatMap(splitMessage ->
                                placements.get(splitMessage.slice()).rows(splitMessage, Internal.VALUES))
                        .<InternalRow>map(GenericInternalRow::new),
                schema,
                splitMessages);
    }
}
