package dq.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dq.InWorkspace;
import dq.job.Job;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourceTransformsTest extends InWorkspace {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        true  | types: {id: int}
        true  | where: 'id > 0 and unix_timestamp(at) > 5'
        true  | prepare: ['select *, upper(name) as loud from this where id > 0', 'select id from (select * from this)']
        false | where: 'id = (select max(id) from this)'
        false | where: 'at < now()'
        false | where: 'at < current_date'
        false | where: 'id < unix_timestamp()'
        false | prepare: ['select * from this', 'select lag(id) over (order by id) as id from this']
        false | prepare: ['select id from (select * from this limit 5)']
        false | prepare: ['select distinct id from this']
        false | prepare: ['select id from this group by id']
        false | prepare: ['select max(id) as id from this']
        false | prepare: ['select a.id from this a left anti join this b on a.id = b.id + 1']
        false | prepare: ['with few as (select * from this limit 5) select * from few']
        """)
    void onlySqlThatSeesOneRecordAndNoClockIsRowByRow(boolean expected, String keys) {
        Job job = work.job("{sources: {s: {from: s.csv, %s}}, measures: [{type: completeness}]}".formatted(keys));
        assertThat(job.sources().get(0).transforms().rowByRow()).isEqualTo(expected);
    }
}
