/** Reads the sheets of Excel workbooks. Start at {@link dq.format.xlsx.XlsxFormat}. */
package dq.format.xlsx;
