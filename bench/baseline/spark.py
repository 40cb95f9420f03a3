"""Runs the statements in a file as Spark SQL, and prints the first value that each query returns."""
import sys

from pyspark.sql import SparkSession

session = SparkSession.builder.getOrCreate()
for sql in open(sys.argv[1]).read().split(";\n"):
    for row in session.sql(sql).collect()[:1]:
        print(row[0])
