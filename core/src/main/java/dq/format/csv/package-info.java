/**
 * CSV and TSV files, as spreadsheets and databases really save them. Start at {@link dq.format.csv.CsvFormat}, and then
 * read {@link dq.format.csv.CsvFileReader}.
 */
package dq.format.csv;
