// What the tests share. `require('./support')` gives all of it but the fixture.
'use strict';

module.exports = { ...require('./assertions'), ...require('./async'), ...require('./cli'), ...require('./files') };
