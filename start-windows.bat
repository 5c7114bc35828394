@echo off
rem Double-click to open the dashboard. The first run installs what it needs, which takes a few minutes.
chcp 65001 >nul
cd /d "%~dp0"

fc /b requirements.txt .venv\installed >nul 2>&1 && goto start

set "PYTHON=py -3"
%PYTHON% --version >nul 2>&1 || set "PYTHON=python"
%PYTHON% -c "import sys; sys.exit(sys.version_info < (3, 15))" >nul 2>&1 || goto no_python
echo 第一次运行需要联网安装，请等几分钟。 Installing; this needs the internet, once.
%PYTHON% -m venv .venv || goto failed
.venv\Scripts\python -m pip install --editable . || goto failed
copy /y requirements.txt .venv\installed >nul

:start
echo 使用期间请不要关闭这个窗口。 Keep this window open while you work.
.venv\Scripts\python -m fitness app %*
if errorlevel 1 pause
exit /b

:no_python
echo 请先从 https://www.python.org/downloads/ 安装 Python 3.15 或更新的版本。 Install Python 3.15 or newer first.
pause
exit /b 1

:failed
echo 安装没有完成。请检查网络，然后再双击一次。 The installation did not finish. Check the network and try again.
pause
exit /b 1
