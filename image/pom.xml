<?xml version="1.0" encoding="UTF-8"?>
<!-- The container image. image/build unpacks dq's tarballs into target/root, and runs Jib on this file. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dq</groupId>
  <artifactId>dq</artifactId>
  <version>0.1.0</version>

  <build>
    <plugins>
      <plugin>
        <groupId>com.google.cloud.tools</groupId>
        <artifactId>jib-maven-plugin</artifactId>
        <version>3.5.2</version>
        <configuration>
          <from>
            <!-- DuckDB needs glibc, and the launcher needs a shell and the JDK's jar tool. -->
            <image>eclipse-temurin:17-jdk-noble</image>
          </from>
          <extraDirectories>
            <paths>target/root</paths>
            <permissions>
              <permission>
                <file>/opt/dq/bin/dq</file>
                <mode>755</mode>
              </permission>
              <permission>
                <file>/work</file>
                <mode>777</mode>
              </permission>
            </permissions>
          </extraDirectories>
          <container>
            <entrypoint>/opt/dq/bin/dq</entrypoint>
            <user>10001:10001</user>
            <workingDirectory>/work</workingDirectory>
            <environment>
              <HOME>/tmp</HOME>
            </environment>
            <ports>
              <port>8080</port>
            </ports>
          </container>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
