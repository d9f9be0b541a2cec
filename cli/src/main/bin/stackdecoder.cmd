@echo off
rem Starts stackdecoder. JAVA_HOME picks the JDK, and STACKDECODER_OPTS adds options for it.
setlocal
set "STACKDECODER_JAVA=java"
if defined JAVA_HOME set "STACKDECODER_JAVA=%JAVA_HOME%\bin\java.exe"
"%STACKDECODER_JAVA%" --enable-native-access=ALL-UNNAMED -XX:-UsePerfData %STACKDECODER_OPTS% -cp "%~dp0..\lib\stackdecoder.jar" dev.stackdecoder.cli.Main %*
exit /b %ERRORLEVEL%
