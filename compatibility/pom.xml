<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- ./run builds a copy for each Boot version, with that version in this place. -->
  <parent>
    <groupId>org.springframework.boot</groupId>
    <artifactId>spring-boot-starter-parent</artifactId>
    <version>4.2.0</version>
    <relativePath/>
  </parent>

  <groupId>io.exclusiveschedule.compatibility</groupId>
  <artifactId>compatibility</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <description>Applications that use the installed jars as a user's would. Not published.</description>

  <modules>
    <module>application</module>
    <module>on-jdbc</module>
    <module>on-redis</module>
    <module>on-redis-registry</module>
    <module>on-redisson</module>
    <module>on-mongo</module>
    <module>web</module>
    <module>dashboard</module>
    <module>jersey</module>
    <module>kotlin</module>
    <module>slices</module>
    <module>woven-at-load-time</module>
    <module>woven-at-compile-time</module>
    <!-- Last, and with no dependency on the others: it reads their class paths from their target folders. -->
    <module>processes</module>
  </modules>

  <properties>
    <redisson.version>4.8.0</redisson.version>
    <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:MetaspaceSize=256m</argLine>
    <analysis>-Xplugin:ErrorProne -Xep:NullAway:ERROR -XepOpt:NullAway:OnlyNullMarked=true</analysis>
    <maven.test.redirectTestOutputToFile>true</maven.test.redirectTestOutputToFile>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputFile>${project.build.directory}/class-path.txt</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- The main build's analysis, which cannot be inherited from there. Its Spotless check covers these sources. -->
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <failOnWarning>true</failOnWarning>
          <compilerArgs>
            <arg>-Xlint:all,-processing,-classfile,-path,-try</arg>
            <arg>-XDcompilePolicy=simple</arg>
            <arg>--should-stop=ifError=FLOW</arg>
            <arg>${analysis}</arg>
          </compilerArgs>
          <annotationProcessorPaths>
            <path>
              <groupId>com.google.errorprone</groupId>
              <artifactId>error_prone_core</artifactId>
              <version>2.42.0</version>
            </path>
            <path>
              <groupId>com.uber.nullaway</groupId>
              <artifactId>nullaway</artifactId>
              <version>0.14.4</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
