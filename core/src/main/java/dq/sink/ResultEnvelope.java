package dq.sink;

import dq.result.Result;
import dq.result.ResultJson;
import dq.result.Status;
import dq.result.StoredResult;
import java.nio.file.Path;
import java.util.SortedMap;

/**
 * A result as it is sent. It is plain text and files, so that a checkpoint can keep it and send the very same again.
 *
 * @param epoch the window's start, or else the time of the run, in milliseconds
 * @param json the result on one line
 * @param details its summaries and sample records, if a sink takes them
 * @param badRecords files of JSON lines, by their names in a folder, such as {@code delivered.jsonl}
 */
public record ResultEnvelope(
        String job, long epoch, Status status, String json, String details, SortedMap<String, Path> badRecords) {
    public static ResultEnvelope of(Result result, String details, SortedMap<String, Path> badRecords) {
        return new ResultEnvelope(
                result.job(), result.epoch(), result.status(), ResultJson.of(result), details, badRecords);
    }

    public Result result() {
        return new StoredResult(json, details).read();
    }

    public String id() {
        return job + "-" + epoch;
    }
}
