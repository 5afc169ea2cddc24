include(Embed)
find_path(CHART_JS_FOLDER chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED
          DOC "The folder of Chart.js 3 (Debian's libjs-chart.js)")
callsim_embed(callsim_embedded_chart ${CHART_JS_FOLDER} chart.min.js)
callsim_embed(callsim_embedded_page ${CMAKE_CURRENT_SOURCE_DIR}/page *.html *.css *.js)

callsim_library(report
  SOURCES page.cpp studies.cpp
  USES nlohmann_json::nlohmann_json
  PRIVATE_USES callsim_embedded_chart callsim_embedded_page)
