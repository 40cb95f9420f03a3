package dq.load;

import dq.result.BadRecord;
import dq.result.Positions;
import java.io.Serializable;

/** A malformed record, with the id that its row would have had. */
public record MalformedRecord(long id, String text, String cause) implements Serializable {
    public BadRecord at(Positions positions) {
        return BadRecord.malformed(positions.of(id), text, cause);
    }
}
